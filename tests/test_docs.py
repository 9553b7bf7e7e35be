"""Runs the manual's Python examples. Their comment lines are what they print."""

import re
from pathlib import Path

import pytest
from pyrr import matrix44

from sandbox._app.cli import main

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


@pytest.mark.parametrize("code", [code for page in PAGES for code in blocks(page, "python") if "print(" in code])
def test_examples_print_what_they_say(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.MULTILINE)


def test_the_scene_example_checks(tmp_path):
    (tmp_path / "a.json").write_text(blocks("files.md", "json")[0])
    assert main(["check", str(tmp_path / "a.json")]) == 0


def test_the_how_to_finds_a_flip(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(blocks("my-click-misses.md", "python")[0], scope := {})
    view = matrix44.create_look_at([0.0, 0, 10], [0.0, 0, 0], [0.0, 1, 0])
    projection = matrix44.create_perspective_projection(90, 1, 1, 100)
    # The click is 3/4 of the way up the viewport, and the ray as far down.
    scope["save_click"](
        view, projection, (400, 500), (400, 500), (0, 0, 400, 400), (200, 150), (0, 0, 10), (0, -0.6, -0.8)
    )
    assert main(["pick", "click.json"]) == 1
    assert "\ny-flip: " in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    assert [link for link in re.findall(r"\]\(([^)#]+)", PAGES[page]) if not (folder / link).exists()] == []
