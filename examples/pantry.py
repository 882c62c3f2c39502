#!/usr/bin/python3
"""Pantry: a small GTK 3 stock list with twelve seeded faults, each marked FAULT."""

import ctypes
import os
import re
import sqlite3
from collections.abc import Callable

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

Handler = Callable[[], object]
STOCK = [("Flour", 4, 1.2), ("Lentils", 2, 2.4), ("Olive oil", 1, 7.9)]


def button(label: str, handler: Handler) -> Gtk.Button:
    widget = Gtk.Button(label=label)
    widget.connect("clicked", lambda _: handler())
    return widget


def box(*widgets: Gtk.Widget, vertical: bool = True) -> Gtk.Box:
    direction = Gtk.Orientation.VERTICAL if vertical else Gtk.Orientation.HORIZONTAL
    container = Gtk.Box(orientation=direction, spacing=8, border_width=8 * vertical)
    for widget in widgets:
        container.add(widget)
    return container


def field(label: str, entry: Gtk.Entry) -> Gtk.Box:
    caption = Gtk.Label(label=label, width_chars=9, xalign=0, mnemonic_widget=entry)
    return box(caption, entry, vertical=False)


def menu(title: str, items: dict[str, Handler]) -> Gtk.MenuItem:
    submenu = Gtk.Menu()
    for label, handler in items.items():
        item = Gtk.MenuItem(label=label)
        item.connect("activate", lambda _, chosen=handler: chosen())
        submenu.append(item)
    return Gtk.MenuItem(label=title, submenu=submenu)


class Pantry:
    def __init__(self) -> None:
        self.database = sqlite3.connect(":memory:")
        self.database.execute("CREATE TABLE items (name TEXT UNIQUE, amount, price)")
        self.database.executemany("INSERT INTO items VALUES (?, ?, ?)", STOCK)
        self.currency: str | None = "EUR"
        self.rows = Gtk.ListStore(str, int, str)
        self.table = Gtk.TreeView(model=self.rows, expand=True, enable_search=False)
        for index, title in enumerate(["Item", "Amount", "Each"]):
            self.table.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))
        self.search = Gtk.Entry()
        self.search.connect("changed", lambda _: self.refresh())

        bar = Gtk.MenuBar()
        bar.append(menu("File", {"Export…": self.export, "Sync": self.sync, "Quit": Gtk.main_quit}))
        tools: dict[str, Handler] = {
            "Statistics": self.statistics,
            "Print Label": self.print_label,
            "Stocktake…": self.stocktake,
            "Settings…": self.settings,
        }
        bar.append(menu("Tools", tools))
        edits = [button("Add…", self.add), button("Copy", self.copy), button("Remove", self.remove)]
        pages = Gtk.Notebook()
        stock = box(field("Search:", self.search), self.table, box(*edits, vertical=False))
        pages.append_page(stock, Gtk.Label(label="Stock"))
        orders = box(Gtk.Label(label="Errors: 0"), button("Reorder", self.reorder))
        pages.append_page(orders, Gtk.Label(label="Orders"))
        self.window = Gtk.Window(title="Pantry", default_width=380, default_height=320)
        content = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
        content.add(bar)
        content.add(pages)
        self.window.add(content)
        self.window.connect("destroy", Gtk.main_quit)
        self.refresh()
        self.window.show_all()
        self.table.get_selection().unselect_all()

    def ask(self, title: str, answer: str, *widgets: Gtk.Widget) -> bool:
        dialog = Gtk.Dialog(title=title, transient_for=self.window, modal=True)
        dialog.add_buttons("Cancel", Gtk.ResponseType.CANCEL, answer, Gtk.ResponseType.OK)
        content = box(*widgets)
        dialog.get_content_area().add(content)
        dialog.show_all()
        accepted: bool = dialog.run() == Gtk.ResponseType.OK
        for widget in widgets:
            content.remove(widget)
        dialog.destroy()
        return accepted

    def tell(self, text: str) -> None:
        dialog = Gtk.MessageDialog(transient_for=self.window, text=text, buttons=Gtk.ButtonsType.OK)
        dialog.run()
        dialog.destroy()

    def selected(self) -> str | None:
        rows, row = self.table.get_selection().get_selected()
        return str(rows[row][0]) if row else None

    def refresh(self) -> None:
        wanted = re.compile(self.search.get_text())  # FAULT: not every text is a pattern.
        self.rows.clear()
        for name, amount, price in self.database.execute("SELECT * FROM items"):
            if wanted.search(name):
                self.rows.append([name[:20], amount, f"{price:.2f}"])

    def add(self) -> None:
        name, amount = Gtk.Entry(text="Rice"), Gtk.Entry(text="1")
        fields = [field("Name:", name), field("Amount:", amount)]
        if not self.ask("Add Item", "Add", *fields):
            return
        if not name.get_text():
            self.tell("Please enter a name.")
            return
        count = min(max(int(amount.get_text()), 0), 999)  # FAULT: it may be no number.
        price = 6 / count  # FAULT: it may be zero.
        row = (name.get_text(), count, price)
        self.database.execute("INSERT OR REPLACE INTO items VALUES (?, ?, ?)", row)
        self.refresh()

    def copy(self) -> None:
        try:  # FAULT: the copy needs another name.
            query = "INSERT INTO items SELECT * FROM items WHERE substr(name, 1, 20) = ?"
            self.database.execute(query, (self.selected(),))
        except sqlite3.Error as error:
            self.tell(str(error))

    def remove(self) -> None:
        rows, row = self.table.get_selection().get_selected()
        name = rows[row][0]  # FAULT: nothing may be selected.
        self.database.execute("DELETE FROM items WHERE substr(name, 1, 20) = ?", (name,))
        self.refresh()

    def reorder(self) -> None:
        self.tell("Error 91 in LoadSupplier: object variable not set")  # FAULT

    def export(self) -> None:
        compress = Gtk.CheckButton(label="Compress")
        if self.ask("Export", "Export", compress):
            while compress.get_active():  # FAULT: it never ends.
                pass
            self.tell("Exported.")

    def sync(self) -> None:
        replies: dict[str, str] = {}
        GLib.timeout_add(1000, lambda: replies["server"])  # FAULT: there is no reply.

    def statistics(self) -> None:
        (total,) = self.database.execute("SELECT total(amount * price) FROM items").fetchone()
        symbols: dict[str | None, str] = {"EUR": "€"}
        self.tell(f"Worth {total:.2f} {symbols[self.currency]}")  # FAULT: see the settings.

    def print_label(self) -> None:
        if self.selected():
            ctypes.string_at(0)  # FAULT: a null pointer.

    def stocktake(self) -> None:
        expired = Gtk.CheckButton(label="Throw out what has expired")
        if (
            self.ask("Stocktake", "Next", Gtk.Label(label="Count what is on the shelves."))
            and self.ask("Expired Items", "Finish", expired)
            and expired.get_active()
        ):
            ctypes.memset(0, 0, 1)  # FAULT: another null pointer.

    def settings(self) -> None:
        plain = Gtk.CheckButton(label="Hide the currency", active=self.currency is None)
        reset = button("Reset", lambda: os._exit(3))  # FAULT: it gives up.
        if self.ask("Settings", "Apply", plain, reset):
            self.currency = None if plain.get_active() else "EUR"


if __name__ == "__main__":
    Pantry()
    Gtk.main()
