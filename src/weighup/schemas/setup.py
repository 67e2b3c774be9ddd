"""The request and result of `setup`."""

from weighup.schemas.common import Model, Note


class SetupRequest(Model):
    clients: list[str] = []  # all by default
    command: list[str]  # that starts the server
    skills_folder: str | None = None  # to install them in
    overwrite: bool = False


class ClientSetup(Model):
    client: str
    name: str
    file: str | None  # None where `text` is a command to run
    text: str


class SetupResult(Model):
    clients: list[ClientSetup]
    skills: list[Note]
