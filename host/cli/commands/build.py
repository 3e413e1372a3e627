from fuzzynose.cli.groups import option_group
from fuzzynose.cli.options import AsJson, BuildOptions
from fuzzynose.cli.output import note


@option_group("options", BuildOptions)
def command(options: BuildOptions, as_json: AsJson = False) -> None:
    """Write a standalone PlatformIO project, and build it."""
    from fuzzynose.cli.firmware import plan, report
    from fuzzynose.project.build import build
    from fuzzynose.project.sources import write_project
    from fuzzynose.project.toolchain import choose_toolchain

    firmware, output = plan(options), options.output
    write_project(firmware, output)
    report(firmware, output, build(output, firmware.board, choose_toolchain(firmware.board, note)), as_json)
