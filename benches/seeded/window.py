#!/usr/bin/python3
"""Usage: window.py PLAN. Makes a GTK 3 application of a plan from `generate.py`."""

import json
import re
import sys
from collections import ChainMap
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

Part = dict[str, Any]
KINDS = {
    "empty": r"^$",
    "zero": r"^0$",
    "negative": r"^-\d",
    "long": r".{200}",
    "foreign": r"[^\0-\x7f]",
    "markup": r"[<&]",
}


class Ledger:
    def __init__(self, plan: Part) -> None:
        self.plan = plan
        self.values: ChainMap[str, Any] = ChainMap()
        self.given: list[str] = []
        self.lists = {title: Gtk.ListStore(str) for title in plan["tabs"]}
        self.windows = [Gtk.Window(title="Ledger", default_width=400, default_height=420)]
        bar, pages = Gtk.MenuBar(), Gtk.Notebook()
        for title, parts in plan["menus"].items():
            menu = Gtk.Menu()
            for part in parts:
                menu.append(self.wired(Gtk.MenuItem(label=part["label"]), "activate", part))
            bar.append(Gtk.MenuItem(label=title, submenu=menu))
        for title, parts in plan["tabs"].items():
            self.lists[title].append(["Row 0"])
            self.lists[title].append(["Row 1"])
            pages.append_page(column([self.control(part) for part in parts]), Gtk.Label(label=title))
        self.windows[0].add(column([bar, pages]))
        self.windows[0].connect("destroy", Gtk.main_quit)
        self.windows[0].show_all()

    def holds(self, test: str, name: str, wanted: Any = None) -> bool:
        tests: dict[str, Callable[[], object]] = {
            "is": lambda: self.values.get(name) == wanted,
            "text": lambda: re.search(KINDS[wanted], self.values.get(name, "some")),
            "after": lambda: self.given[-1:] == [name],
            "done": lambda: name in self.given,
            "empty": lambda: len(self.lists[name]) == 0,
            "full": lambda: len(self.lists[name]) >= 7,
        }
        return bool(tests[test]())

    def give(self, command: str) -> None:
        for letter, fault in zip("ABCDEFGHIJKLMNOPQRST", self.plan["faults"], strict=True):
            if fault["on"] == command and all(self.holds(*condition) for condition in fault["when"]):
                try:
                    raise RuntimeError(f"Fault {letter}x")
                except RuntimeError:
                    sys.excepthook(*sys.exc_info())
        self.given.append(command)

    def ask(self, title: str, draft: Part) -> None:
        parts = self.plan["dialogs"][title]
        dialog = Gtk.Dialog(title=title, transient_for=self.windows[-1], modal=True)
        dialog.add_button("Cancel", Gtk.ResponseType.CANCEL)
        if parts[-1]["kind"] not in ("next", "finish"):
            dialog.add_button("OK", Gtk.ResponseType.OK)
        self.values = self.values.new_child(draft)
        self.windows.append(dialog)
        dialog.get_content_area().add(column([self.control(part) for part in parts]))
        dialog.connect("response", lambda _, answer: self.leave(keeps=answer == Gtk.ResponseType.OK))
        dialog.show_all()

    def leave(self, keeps: bool = False) -> Part:
        draft, self.values = dict(self.values.maps[0]), self.values.parents
        self.values.update(draft if keeps else {})
        self.windows.pop().destroy()
        return draft

    def activate(self, part: Part) -> None:
        rows = self.lists.get(part.get("list", ""), [])
        match part["kind"]:
            case "opener":
                self.ask(part["opens"], {})
            case "next":
                self.ask(part["opens"], self.leave())
            case "add" if len(rows) < 9:
                rows.append([f"Row {len(rows)}"])
            case "remove" if len(rows) > 0:
                del rows[-1]
            case "command":
                self.give(part["label"])
            case "finish":
                self.give(part["label"])
                self.leave()

    def wired(self, widget: Gtk.Widget, signal: str, part: Part) -> Gtk.Widget:
        widget.connect(signal, lambda _: self.activate(part))
        return widget

    def control(self, part: Part) -> Gtk.Widget:
        label = part["label"]
        match part["kind"]:
            case "list":
                widget = Gtk.TreeView(
                    model=self.lists[label], headers_visible=False, enable_search=False, height_request=230
                )
                widget.append_column(Gtk.TreeViewColumn(label, Gtk.CellRendererText(), text=0))
            case "toggle":
                widget = Gtk.CheckButton(label=label, active=self.values.get(label, False))
                widget.connect("toggled", lambda box: self.values.update({label: box.get_active()}))
            case "field":
                widget = Gtk.Entry(text=self.values.get(label, "some"))
                widget.connect("changed", lambda entry: self.values.update({label: entry.get_text()}))
            case "choice":
                widget = Gtk.ComboBoxText()
                for text in ("First", "Second", "Third", "Fourth"):
                    widget.append_text(text)
                widget.set_active(self.values.get(label, 0))
                widget.connect("changed", lambda box: self.values.update({label: box.get_active()}))
            case _:
                widget = self.wired(Gtk.Button(label=label), "clicked", part)
        widget.get_accessible().set_name(label)
        return widget


def column(widgets: list[Gtk.Widget]) -> Gtk.Box:
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=4)
    for widget in widgets:
        box.add(widget)
    return box


if __name__ == "__main__":
    Ledger(json.loads(Path(sys.argv[1]).read_text()))
    Gtk.main()
