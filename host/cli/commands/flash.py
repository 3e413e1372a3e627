from dataclasses import replace

from fuzzynose.cli.groups import option_group
from fuzzynose.cli.options import AsJson, BuildOptions, Port
from fuzzynose.cli.output import note


@option_group("options", BuildOptions)
def command(*, port: Port = None, options: BuildOptions, as_json: AsJson = False) -> None:
    """Build the firmware, upload it to a board, and check that the board answers."""
    from fuzzynose.cli.firmware import plan, report
    from fuzzynose.link.ports import find_port, usb_device
    from fuzzynose.live.flashing import confirm_upload, suited_to, upload_port
    from fuzzynose.project.build import build, upload
    from fuzzynose.project.sources import write_project
    from fuzzynose.project.toolchain import choose_toolchain, system_toolchain
    from fuzzynose.sim.ports import simulated_target

    port, output = port or find_port(), options.output
    simulated = simulated_target(port)
    with upload_port(port) as path:
        device = usb_device(path)
        firmware = suited_to(device, plan(replace(options, board=simulated or options.board)), note)
        write_project(firmware, output)
        toolchain = system_toolchain() if simulated else choose_toolchain(firmware.board, note)
        built = build(output, firmware.board, toolchain)
        upload(output, firmware.board, toolchain, path)
        path = confirm_upload(firmware, path, device, note)
    report(firmware, output, built, as_json, port if simulated else path)
    if simulated:
        note(f"{port} lasts for one command. `fuzzynose simulate` keeps a board running.")
