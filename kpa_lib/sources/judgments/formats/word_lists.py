"""Counts through Word's automatic lists and number fields, since the file does not store their numbers."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from kpa_lib.sources.judgments.formats.word_parts import Styles, W, inherited, is_on, value
from kpa_lib.sources.judgments.numbering import counter

_DEPTHS, _LETTERS, _MAX_LABEL = range(9), 26, 255
_FORMATS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "none": ""}
_FIELD = re.compile(r'\s*(LISTNUM|SEQ|AUTONUM(?:LGL|OUT)?)\b\s*"?([^\s\\"]*)', re.I)


class _Level(NamedTuple):
    text: str
    style: str = "1"
    start: int = 1
    restart: int = len(_DEPTHS)  # The count restarts after a higher level whose depth is less than this.
    legal: bool = False
    overridden: bool = False
    paragraph_style: str = ""


def _built_in(labels: str) -> list[_Level]:
    return [_Level(re.sub(r"\w", f"%{n}", s), s.strip("().")) for n, s in enumerate(labels.split(), 1)]


_FIELD_LISTS = {
    "legaldefault": [_Level("".join(f"%{at + 1}." for at in range(depth + 1))) for depth in _DEPTHS],
    "numberdefault": _built_in("1) a) i) (1) (a) (i) 1. a. i."),
    "outlinedefault": _built_in("I. A. 1. a) (1) (a) (i) (a) (i)"),
}


class Lists:
    """Lists that share a definition share its counts. One that overrides a start does so on its first use."""

    def __init__(self, part: Any, styles: Styles) -> None:
        definitions = {e.get(f"{W}abstractNumId"): e for e in part.iter(f"{W}abstractNum")}
        lists = {e.get(f"{W}numId"): e for e in part.iter(f"{W}num")}
        self.lists = {name: (name, levels) for name, levels in _FIELD_LISTS.items()}
        for name, one in lists.items():
            own = definitions.get(value(one, "abstractNumId"))
            linked = inherited(styles.chains.get(value(own, "numStyleLink"), []), "pPr/numPr/numId")
            if name != "0" and (key := value(lists.get(linked, one), "abstractNumId")) in definitions:
                self.lists[name] = key, [_level(definitions[key], one, depth) for depth in _DEPTHS]
                self.lists.setdefault(value(own, "name", name).lower(), self.lists[name])
        self.counts: dict[str, dict[int, int]] = defaultdict(dict)
        self.begun: set[tuple[str, int]] = set()
        self.last = "numberdefault", 0

    def label(self, sources: list[Any]) -> str:
        """The label of the next paragraph, given it and its styles."""
        if (name := inherited(sources, "pPr/numPr/numId")) not in self.lists:
            return ""
        tied = {level.paragraph_style: str(depth) for depth, level in enumerate(self.lists[name][1])}
        depths = (tied.get(s.get(f"{W}styleId")) or value(s, "pPr/numPr/ilvl") for s in sources)
        return self._next(name, int(next(filter(None, depths), 0)))

    def field(self, code: str) -> str:
        """The number of the next field, if it is one that counts."""
        if not (found := _FIELD.match(code)):
            return ""
        kind, name = found[1].upper(), found[2].lower()
        switches = {key.lower(): int(n or 0) for key, n in re.findall(r"\\([a-zA-Z])\s*(\d*)", code)}
        if kind == "LISTNUM":
            name, depth = (name, 0) if name in self.lists else self.last
            return self._next(name, switches.get("l", depth + 1) - 1, switches.get("s"))
        counts = self.counts[f"{kind} {name}"]
        counts[0] = switches.get("r", counts.get(0, 0) + ("c" not in switches))
        return "" if "h" in switches else f"{counts[0]}{'' if kind == 'SEQ' or 'e' in switches else '.'}"

    def _next(self, name: str, depth: int, start: int | None = None) -> str:
        if depth not in _DEPTHS:
            return ""
        (key, levels), self.last = self.lists[name], (name, depth)
        counts, level = self.counts[key], levels[depth]
        restarts = depth not in counts or level.overridden and (name, depth) not in self.begun
        counts[depth] = start if start is not None else level.start if restarts else counts[depth] + 1
        for at in _DEPTHS:
            if at <= depth:  # A skipped level counts as used.
                counts.setdefault(at, levels[at].start)
                self.begun.add((name, at))
            elif depth < levels[at].restart:
                counts.pop(at, None)

        def shown(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            count, style = counts.get(at, levels[at].start), levels[at].style
            if style in ("a", "A") and not level.legal:
                return counter(count, style) * min((count - 1) // _LETTERS + 1, _MAX_LABEL)
            return style and counter(count, "1" if level.legal else style)

        return re.sub(r"%([1-9])", shown, level.text[:_MAX_LABEL])


def _level(definition: Any, instance: Any, depth: int) -> _Level:
    at = f"[@{W}ilvl='{depth}']"
    override = instance.find(f"{W}lvlOverride{at}")
    level = [*instance.findall(f"{W}lvlOverride{at}/{W}lvl"), definition.find(f"{W}lvl{at}")]
    style, start = inherited(level, "numFmt"), value(override, "startOverride")
    return _Level(
        "•" if style == "bullet" else inherited(level, "lvlText"),
        _FORMATS.get(style, "1"),
        int(start or inherited(level, "start") or 0),
        int(value(level[0], "lvlRestart") or depth),
        is_on(value(level[0], "isLgl")),
        bool(start),
        inherited(level, "pStyle"),
    )
