"""Usage: generate.py SEED. Prints the plan of an application with twenty seeded faults, as JSON.

A fault shows when its command is given while all of its conditions hold. `window.py` and `page.html` each
make an application of the plan. Any tester that clicks, and types the usual odd texts, can reach every fault.
"""

import json
import random
import sys
from typing import Any

Part = dict[str, Any]
VERBS = (
    "Archive Balance Check Compare Convert Count Export Filter Group "
    "Index Merge Rank Review Scan Sort Split Sync Trace"
).split()
NOUNS = (
    "Assets Batches Clients Drafts Entries Folders Grades Invoices Labels "
    "Notes Orders Quotes Routes Stock Tasks"
).split()
TRAITS = "Compact Daily Exact Hidden Linked Local Manual Quiet Rounded Shared Strict Weekly".split()
TEXT_KINDS = ["empty", "zero", "negative", "long", "foreign", "markup"]


class Planner:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.verbs = iter(self.random.sample([f"{verb} {noun}" for verb in VERBS for noun in NOUNS], 100))
        self.names = iter(self.random.sample([f"{trait} {noun}" for trait in TRAITS for noun in NOUNS], 100))
        self.parts: list[Part] = []
        self.dialogs: dict[str, list[Part]] = {}

    def part(self, kind: str, label: str, **more: Any) -> Part:
        self.parts.append({"kind": kind, "label": label, **more})
        return self.parts[-1]

    def command(self, **more: Any) -> Part:
        return self.part("command", next(self.verbs), **more)

    def inputs(self) -> list[Part]:
        kinds = [
            "toggle",
            *self.random.choices(["toggle", "field", "field", "choice"], k=self.random.randint(1, 2)),
        ]
        return [self.part(kind, next(self.names)) for kind in kinds]

    def dialog(self, depth: int) -> Part:
        title = next(self.names)
        inner = [self.dialog(depth - 1)] if depth > 1 else []
        self.dialogs[title] = [*self.inputs(), self.command(depth=depth), *inner]
        return {"kind": "opener", "label": title, "opens": title}

    def wizard(self) -> Part:
        titles = [next(self.names) for _ in range(4)]
        for title, following in zip(titles, titles[1:], strict=False):
            self.dialogs[title] = [
                self.part("toggle", next(self.names), wizard=True),
                {"kind": "next", "label": "Next", "opens": following},
            ]
        self.dialogs[titles[-1]] = [self.part("finish", "Finish")]
        return {"kind": "opener", "label": titles[0], "opens": titles[0]}

    def tab(self, title: str) -> list[Part]:
        edits = [
            self.part("add", f"Add to {title}", list=title),
            self.part("remove", f"Remove from {title}", list=title),
        ]
        return [
            {"kind": "list", "label": title},
            *edits,
            self.command(),
            self.part("field", next(self.names)),
        ]

    def pick(self, kind: str, count: int = 1, **wanted: Any) -> list[Any]:
        parts = [
            part for part in self.parts if part["kind"] == kind and part.get("wizard") == wanted.get("wizard")
        ]
        return [
            part["label"]
            for part in self.random.sample([part for part in parts if wanted.items() <= part.items()], count)
        ]

    def faults(self, lists: list[str]) -> list[Part]:
        def toggles(count: int, **wanted: Any) -> list[Any]:
            return [["is", label, True] for label in self.pick("toggle", count, **wanted)]

        def chosen() -> list[Any]:
            has_choice = any(part["kind"] == "choice" for part in self.parts)
            return [["is", *self.pick("choice"), self.random.randint(1, 3)]] if has_choice else toggles(1)

        conditions = [
            *(toggles(1) for _ in range(3)),
            chosen(),
            *([["text", *self.pick("field"), kind]] for kind in self.random.sample(TEXT_KINDS, 5)),
            *([["after", *self.pick("command")]] for _ in range(2)),
            *(toggles(2) for _ in range(2)),
            [*toggles(1), ["done", *self.pick("command")]],
            [["empty", self.random.choice(lists)]],
            [["full", self.random.choice(lists)]],
        ]
        faults = [
            {"on": on, "when": when}
            for on, when in zip(self.pick("command", len(conditions)), conditions, strict=True)
        ]
        faults += [{"on": on, "when": []} for on in self.pick("command", 2, depth=1)]
        return faults + [{"on": "Finish", "when": toggles(count, wizard=True)} for count in (1, 3)]

    def plan(self) -> Part:
        entries = [
            *(self.dialog(depth) for depth in (1, 1, 2, 2, 3)),
            self.wizard(),
            *(self.command() for _ in range(14)),
        ]
        self.random.shuffle(entries)
        menus = {title: entries[index::4] for index, title in enumerate(["File", "Edit", "View", "Tools"])}
        tabs = {title: self.tab(title) for title in self.random.sample(NOUNS, 3)}
        return {"menus": menus, "tabs": tabs, "dialogs": self.dialogs, "faults": self.faults(list(tabs))}


if __name__ == "__main__":
    print(json.dumps(Planner(int(sys.argv[1])).plan()))
