from fuzzynose.cli import options
from fuzzynose.cli.output import note


def command(
    model: options.OptionalModelPath = None,
    board: options.BoardName = None,
    output: options.ProjectFolder = options.DEFAULT_PROJECT,
    rig: options.RigPath = None,
    optimize: options.Optimize = None,
    replay_only: options.ReplayOnly = False,
    as_json: options.AsJson = False,
) -> None:
    """Write a standalone PlatformIO project, and build it."""
    from fuzzynose.cli.firmware import plan, report
    from fuzzynose.project.build import build
    from fuzzynose.project.sources import write_project
    from fuzzynose.project.toolchain import choose_toolchain

    firmware = plan(model, board, rig, optimize, replay_only)
    write_project(firmware, output)
    report(firmware, output, build(output, firmware.board, choose_toolchain(firmware.board, note)), as_json)
