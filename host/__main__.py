from fuzzynose.cli.app import main

main()
