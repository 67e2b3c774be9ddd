"""`weighup setup`."""

import sys

import click

from weighup.cli import options
from weighup.cli.files import user_path
from weighup.cli.output import choose_format, write_result
from weighup.errors import BadInput


@click.command()
@click.argument("clients", nargs=-1, metavar="[CLIENT]...")
@click.option(
    "--project", metavar="FOLDER", help="The project to give the server, for a client that has none."
)
@click.option("--install-skills", is_flag=True, help="Copy the five skills to ~/.claude/skills.")
@click.option("--skills-folder", metavar="FOLDER", help="Copy them here instead, such as ~/.agents/skills.")
@click.option("--overwrite", is_flag=True, help="Replace installed skills that differ.")
@options.output_options
@options.context_options
def setup(
    clients: tuple[str, ...],
    project: str | None,
    install_skills: bool,
    skills_folder: str | None,
    overwrite: bool,
    output_format: str | None,
    output: str | None,
) -> None:
    """Print how to connect an MCP client, and install the skills. No client's own settings are changed.

    A CLIENT is claude-code, claude-desktop, cursor, vscode, codex or gemini; all by default.

    \b
    weighup setup
    weighup setup claude-desktop --project ~/shopping
    weighup setup --install-skills
    """
    from weighup.jobs.setup import setup as job
    from weighup.render.setup import setup_document
    from weighup.schemas.setup import SetupRequest

    if project and not user_path(project).is_dir():
        raise BadInput("no_project", folder=project)
    output_format = choose_format(output_format, output)
    folder = skills_folder or ("~/.claude/skills" if install_skills else None)
    # By its whole path, since a desktop client does not have the shell's PATH.
    command = [
        sys.executable,
        "-m",
        "weighup",
        "mcp",
        *(["--project", str(user_path(project).absolute())] if project else []),
    ]
    request = SetupRequest(
        clients=[one.lower() for one in clients],
        command=command,
        skills_folder=str(user_path(folder)) if folder else None,
        overwrite=overwrite,
    )
    result = job(request, options.job_context())
    write_result(result, lambda: setup_document(result), output_format, output)
