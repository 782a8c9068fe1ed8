"""The XML parts of a Word file, and the settings that its text inherits from styles."""

import posixpath
import zipfile
import zlib
from pathlib import Path
from typing import Any

from lxml import etree

from kpa_lib.sources.judgments import check_limit

_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_STRICT_NAMESPACE = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
W = f"{{{_NAMESPACE}}}"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # The container of Word 97-2003 files, and of encrypted newer ones.
_MAX_STYLE_DEPTH = 20  # Styles can be based on each other in a circle.


def read_parts(path: Path) -> tuple[Any, Any, Any]:
    """The document, its styles and its lists."""
    with path.open("rb") as file:
        if file.read(len(_OLD_OFFICE)) == _OLD_OFFICE:
            raise ValueError("it is encrypted, or an old .doc renamed. Save it as .docx, with no password")
    try:
        with zipfile.ZipFile(path) as archive:
            main = _related(archive, "", "officeDocument", "word/document.xml")
            names = main, *(_related(archive, main, kind, f"{kind}.xml") for kind in ("styles", "numbering"))
            document, styles, lists = (_part(archive, name) for name in names)
    except (zipfile.BadZipFile, zlib.error, EOFError, etree.XMLSyntaxError, RuntimeError) as error:
        raise ValueError(f"it is cut off, damaged or not a Word file ({error})") from error
    if document.tag != f"{W}document":
        raise ValueError("it holds no Word document. Save it again as 'Word Document (.docx)'")
    return document, styles, lists


def _related(archive: zipfile.ZipFile, source: str, kind: str, usual: str) -> str:
    folder, name = posixpath.split(source)
    links = _part(archive, posixpath.join(folder, "_rels", f"{name}.rels"))
    targets = (link.get("Target", "") for link in links if link.get("Type", "").endswith(f"/{kind}"))
    return posixpath.normpath(posixpath.join("/", folder, next(targets, usual))).lstrip("/")


def _part(archive: zipfile.ZipFile, name: str) -> Any:
    part = next((archive.read(n) for n in archive.namelist() if n.lower() == name.lower()), b"<absent/>")
    check_limit("tags", part.count(b"<"))
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
    return etree.fromstring(part.replace(_STRICT_NAMESPACE, _NAMESPACE.encode()), parser)


def value(element: Any, path: str, default: str = "") -> str:
    """The value of a setting, which is "1" if it is merely present."""
    found = None if element is None else element.find(W + path.replace("/", f"/{W}"))
    return default if found is None else found.get(f"{W}val", "1")


def is_on(setting: str) -> bool:
    return setting in ("1", "true", "on")


class Styles:
    """Each style, followed by those that it is based on."""

    def __init__(self, part: Any) -> None:
        styles = {style.get(f"{W}styleId"): style for style in part.iter(f"{W}style")}
        self.chains = {name: [style] for name, style in styles.items()}
        for chain in self.chains.values():
            while len(chain) < _MAX_STYLE_DEPTH and (base := value(chain[-1], "basedOn")) in styles:
                chain.append(styles[base])
        marked = (name for name, style in styles.items() if is_on(style.get(f"{W}default")))
        usual = (name for name in marked if styles[name].get(f"{W}type") == "paragraph")
        self.usual, self.defaults = self.chains.get(next(usual, ""), []), part.findall(f"{W}docDefaults/*")

    def of(self, paragraph: Any) -> list[Any]:
        """What a paragraph inherits from, nearest first."""
        return self.chains.get(value(paragraph, "pPr/pStyle"), self.usual) + self.defaults


def inherited(sources: list[Any], path: str) -> str:
    """The value that the first of the sources to have a setting gives it."""
    return next(filter(None, (value(source, path) for source in sources)), "")
