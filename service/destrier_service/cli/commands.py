"""Every command and its flags. Each imports its work when it runs, so that none pays for another's libraries."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from destrier_service.garbage import collect_seldom

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)

DataDir = Annotated[
    Path | None,
    Option(envvar="DESTRIER_DATA_DIR", metavar="DIR", help="The data folder. By default, the user's own for Destrier."),
]
Url = Annotated[str, Option("--url", envvar="DESTRIER_URL", metavar="URL", help="The running server.")]
Ids = Annotated[list[str] | None, Argument(metavar="ID", help="The encounters.")]
Every = Annotated[bool, Option("--all", help="Every encounter.")]
LogFile = Annotated[Path, Argument(metavar="FILE", help="A log file, or - for standard input.")]
RulesetId = Annotated[str | None, Argument(metavar="RULESET", help="A rule set's id.")]
Feet = Annotated[float | None, Option(metavar="N", help="For a map: how wide its squares are. By default 5.")]
Windows = Annotated[bool, Option("--windows", help="For a map: its open portals are windows, not doors.")]
LOCAL_URL = "http://127.0.0.1:8300"


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"destrier {version('destrier')}")
        raise typer.Exit


@app.callback()
def destrier(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """A referee for mounted combat, for virtual tabletops."""
    collect_seldom()


@app.command()
def serve(
    host: Annotated[str, Option(envvar="DESTRIER_HOST", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(envvar="DESTRIER_PORT", min=0, max=65535, help="The port to listen on.")] = 8300,
    data_dir: DataDir = None,
    redis_url: Annotated[
        str | None, Option(envvar="DESTRIER_REDIS_URL", metavar="URL", help="Use this Redis, not the embedded store.")
    ] = None,
    archive_url: Annotated[
        str | None,
        Option(
            envvar="DESTRIER_ARCHIVE_URL",
            metavar="URL",
            help="Move idle encounters to file:///PATH or s3://BUCKET/PREFIX. By default, with the embedded store,"
            " to the data folder.",
        ),
    ] = None,
    archive_after: Annotated[
        float | None,
        Option(
            envvar="DESTRIER_ARCHIVE_AFTER",
            metavar="SECONDS",
            min=0,
            help="Archive an encounter this long after its last command. By default, a day.",
        ),
    ] = None,
    workers: Annotated[int, Option(envvar="DESTRIER_WORKERS", min=1, max=256, help="How many processes serve.")] = 1,
    public_url: Annotated[
        str | None, Option(envvar="DESTRIER_PUBLIC_URL", metavar="URL", help="The address that players reach it at.")
    ] = None,
    accept_data_loss: Annotated[
        bool,
        Option(
            "--accept-data-loss",
            envvar="DESTRIER_ACCEPT_DATA_LOSS",
            help="Run on a Redis that may evict keys or never persists them.",
        ),
    ] = False,
    repair: Annotated[
        bool, Option("--repair", help="Give up what a message has said is damaged or lost, and start without it.")
    ] = False,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"],
        Option(envvar="DESTRIER_LOG_LEVEL", case_sensitive=False, help="The least that is logged."),
    ] = "info",
    log_format: Annotated[
        Literal["text", "json"],
        Option(envvar="DESTRIER_LOG_FORMAT", case_sensitive=False, help="How logs are written."),
    ] = "text",
) -> None:
    """Run the service and its console. DESTRIER_ADMIN_KEY sets the admin key."""
    from destrier_service import serving
    from destrier_service.cli.terminal import fail
    from destrier_service.settings import CannotServe, Settings, given_admin_key

    try:
        serving.serve(
            Settings(
                host=host,
                port=port,
                data_dir=data_dir,
                redis_url=redis_url or None,
                archive_url=archive_url or None,
                archive_after=archive_after,
                workers=workers,
                public_url=public_url or None,
                admin_key=given_admin_key(),
                accept_data_loss=accept_data_loss,
                log_level=log_level,
                log_format=log_format,
            ),
            repair=repair,
        )
    except CannotServe as error:
        fail(str(error))


@app.command()
def simulate(
    scenario: Annotated[
        str, Argument(metavar="SCENARIO", help="A built-in scenario (see `destrier rules`), or a TOML or JSON file.")
    ],
    seed: Annotated[int | None, Option(metavar="N", help="The same seed gives the same fight.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the fight's log file here.")] = None,
) -> None:
    """Let bots fight a scenario out, with no server."""
    from destrier_service.cli import simulate

    simulate.simulate(scenario, seed, out)


@app.command()
def replay(
    file: LogFile,
    round: Annotated[int | None, Option(metavar="N", min=0, help="Only this round.")] = None,
    audience: Annotated[
        Literal["gm", "table"], Option("--as", case_sensitive=False, help="`table` leaves the GM's secrets out.")
    ] = "gm",
) -> None:
    """Tell the fight in a log file, with undone play marked."""
    from destrier_service.cli import simulate

    simulate.replay(file, round, audience)


@app.command()
def verify(
    file: LogFile,
    head: Annotated[str | None, Option(metavar="HASH", help="A hash that a player kept: the log must hold it.")] = None,
) -> None:
    """Check a log file's chain, dice and rulings. Exits with 1 at the first bad commit."""
    from destrier_service.cli import verify

    verify.verify(file, head)


@app.command()
def rules(ruleset: RulesetId = None) -> None:
    """List the rule sets, or print one's rules."""
    from destrier_service.cli import rules

    rules.rules(ruleset)


@app.command()
def schema(ruleset: RulesetId = None) -> None:
    """Print the JSON Schema of scenario files, for an editor."""
    from destrier_service.cli import rules

    rules.schema(ruleset)


@app.command()
def convert(
    file: Annotated[
        Path, Argument(metavar="FILE", help="A GCS sheet, a Foundry actor export, or a Universal VTT map.")
    ],
    ruleset: Annotated[str, Option(metavar="ID", help="The rule set that it is for.")],
    kind: Annotated[
        Literal["person", "mount"] | None,
        Option(case_sensitive=False, help="For a sheet. By default, a beast that can be ridden is a mount."),
    ] = None,
    feet: Feet = None,
    windows: Windows = False,
) -> None:
    """Print another tool's character sheet as a combatant, or its map as terrain."""
    from destrier_service.cli import conversion

    conversion.convert(file, ruleset, kind, feet, windows)


@app.command("map")
def lay_map(
    file: Annotated[Path, Argument(metavar="FILE", help="A Universal VTT map, or a PNG, JPEG or WebP image.")],
    id: Annotated[str, Argument(metavar="ID", help="The encounter.")],
    feet: Feet = None,
    windows: Windows = False,
    url: Url = LOCAL_URL,
    data_dir: DataDir = None,
) -> None:
    """Give an encounter on a running server a map's walls, doors and picture. It takes the admin key."""
    from destrier_service.cli import maps

    maps.lay(file, id, feet, windows, url, data_dir)


@app.command("list")
def list_encounters(
    ref: Annotated[str | None, Option(metavar="TEXT", help="Only those with this ref.")] = None,
    ruleset: Annotated[str | None, Option(metavar="ID", help="Only those of this rule set.")] = None,
    status: Annotated[str | None, Option(metavar="WORD", help="Only those in setup, fighting or finished.")] = None,
    owner: Annotated[str | None, Option(metavar="ID", help="Only those of this key.")] = None,
    url: Url = LOCAL_URL,
    data_dir: DataDir = None,
) -> None:
    """List a running server's encounters, newest first."""
    from destrier_service.cli import hosting

    hosting.list_encounters({"ref": ref, "ruleset": ruleset, "status": status, "owner": owner}, url, data_dir)


keys = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Manage hosts' keys on a running server.")
app.add_typer(keys, name="keys")


@keys.command("add")
def add_key(
    name: Annotated[str, Argument(metavar="NAME", help="Whose it is.")],
    encounters: Annotated[int | None, Option(metavar="N", min=0, help="The most that it may own at one time.")] = None,
    url: Url = LOCAL_URL,
    data_dir: DataDir = None,
) -> None:
    """Make a key, and print it this once."""
    from destrier_service.cli import hosting

    hosting.add_key(name, encounters, url, data_dir)


@keys.command("list")
def list_keys(url: Url = LOCAL_URL, data_dir: DataDir = None) -> None:
    """List the keys, with how many encounters each owns."""
    from destrier_service.cli import hosting

    hosting.list_keys(url, data_dir)


@keys.command("revoke")
def revoke_key(
    id: Annotated[str, Argument(metavar="ID", help="The key's id.")], url: Url = LOCAL_URL, data_dir: DataDir = None
) -> None:
    """Revoke a key for good, with the GM tokens of its encounters."""
    from destrier_service.cli import hosting

    hosting.revoke_key(id, url, data_dir)


@app.command()
def planarally(
    game: Annotated[str, Argument(metavar="ADDRESS", help="The game, as your browser's address bar shows it.")],
    user: Annotated[str | None, Option(metavar="NAME", help="A DM of the game. By default, its creator.")] = None,
    floor: Annotated[str | None, Option(metavar="NAME", help="The floor of the fight. By default the lowest.")] = None,
) -> None:
    """Link a PlanarAlly game to a fight, until Ctrl-C.

    It asks for that DM's password and the GM's link, unless PLANARALLY_PASSWORD and DESTRIER_LINK hold them.
    """
    from destrier_service.cli import tabletops

    tabletops.planarally(game, user, floor)


@app.command()
def export(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Where each encounter goes, as ID.jsonl.")],
    ids: Ids = None,
    every: Every = False,
    url: Url = LOCAL_URL,
    data_dir: DataDir = None,
) -> None:
    """Back encounters up from a running server. The admin key is DESTRIER_ADMIN_KEY, or the data folder's."""
    from destrier_service.cli import backups

    backups.export(folder, ids or [], every, url, data_dir)


@app.command("import")
def restore(
    path: Annotated[Path, Argument(metavar="PATH", help="A folder that `export` wrote, or one log file.")],
    ids: Ids = None,
    every: Every = False,
    new_ids: Annotated[bool, Option("--new-ids", help="Take new ids, not the files' names.")] = False,
    url: Url = LOCAL_URL,
    data_dir: DataDir = None,
) -> None:
    """Restore encounters to a running server. They keep their ids and owners, and their new tokens are printed."""
    from destrier_service.cli import backups

    backups.restore(path, ids or [], every, new_ids, url, data_dir)
