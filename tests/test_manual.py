"""The examples of the README and the guides run as printed, and print what the pages say."""

import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import indent

import pytest

from destrier_engine import registry
from tests.support.servers import installed

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)


def run(command, service, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "URL": service.url, "KEY": service.admin_key, "PATH": path, "no_proxy": "127.0.0.1"}
    done = subprocess.run(command, env=env, cwd=folder, capture_output=True, text=True, timeout=100)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("page", ["README.md", "docs/disputes.md"])
def test_a_walk_through_in_the_shell(page, service, tmp_path):
    installed("curl")
    found = [(language, text) for language, text in blocks(page) if language in ("bash", "text")]
    script = "".join(text if language == "bash" else "echo '<shown>'\n" for language, text in found)
    printed = run(["bash", "-euo", "pipefail", "-c", script], service, tmp_path)
    assert "urn:destrier:" not in printed
    promised = [text for language, text in found if language == "text"]
    assert promised
    for lines, output in zip(promised, printed.split("<shown>"), strict=False):
        assert [line for line in lines.splitlines() if line not in output] == []


@pytest.mark.parametrize(
    ("number", "more"), [*((number, []) for number in range(4)), *((2, [id]) for id in registry.ids() if id != "osr")]
)
def test_a_recipe_for_integrators(number, more, service, tmp_path):
    found = blocks("docs/integrating.md")
    assert [language for language, _ in found] == ["python", "text"] * 4
    (_, recipe), (_, promised) = found[2 * number : 2 * number + 2]
    printed = run([sys.executable, "-c", recipe, service.url, service.admin_key, *more], service, tmp_path)
    assert [line for line in promised.splitlines() if line not in printed] == []


def test_the_tutorial_for_integrators(service, tmp_path):
    found = [(language, text) for language, text in blocks("docs/tutorial-integrator.md") if language != "sh"]
    steps = "".join(text if language == "python" else "print('<shown>')\n" for language, text in found)
    program = f"import asyncio\nasync def main():\n{indent(steps, '    ')}\nasyncio.run(main())"
    printed = run([sys.executable, "-c", program], service, tmp_path).split("<shown>")
    for lines, output in zip((text for language, text in found if language == "text"), printed[:-1], strict=True):
        assert output.strip() == lines.strip()


def test_the_recipe_for_hosts(service, tmp_path):
    (recipe,) = (text for language, text in blocks("docs/hosting.md") if language == "python")
    assert "ambush" in run([sys.executable, "-c", recipe, service.url, service.new_key()["key"]], service, tmp_path)


def test_every_link_between_pages_leads_somewhere_and_the_readme_lists_every_page():
    links = {
        (page.parent / target).resolve()
        for page in PAGES
        for target in re.findall(r"\]\((?!http)([^)#]+)[^)]*\)", page.read_text(encoding="utf-8"))
    }
    assert [link for link in links if not link.exists()] == []
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[2:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []
