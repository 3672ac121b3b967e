"""PowerPoint presentations since 2007. A slide's number is its page."""

from dataclasses import replace

from lakesift.extract.document import Document
from lakesift.extract.documents import ooxml
from lakesift.extract.documents.markup import TextWalker, elements
from lakesift.extract.documents.output import Output, attempt
from lakesift.extract.documents.package import Package

_PRESENTATION = "ppt/presentation.xml"
_ON_THE_SLIDE = ("comments", "chart", "diagramData", "image")
# Fields hold the slide's number and today's date.
_RULES = replace(ooxml.TEXT, skip={*ooxml.TEXT.skip, "fld"})


def read(document: Document) -> None:
    package = Package(document)
    slides: list[str] = []
    with attempt(document):
        links = ooxml.links_of(package, _PRESENTATION)
        for name, found in elements(package.chunks(_PRESENTATION)):
            if name == "sldId":
                slides += [links[v].target for key, v in found.items() if key.endswith(":id")]
    for page, slide in enumerate(slides, 1):
        ooxml.read_part(package, slide, None, page, _RULES)
        with attempt(document):
            for link in ooxml.links_of(package, slide).values():
                if link.external or not package.is_unread(link.target):
                    continue
                if link.kind == "notesSlide":
                    ooxml.read_part(package, link.target, "notes", page, _RULES)
                elif link.kind in _ON_THE_SLIDE:
                    ooxml.read_any(package, link.target, page)
    _read_templates(package)
    ooxml.read_rest(package)


def _read_templates(package: Package) -> None:
    """Every layout repeats the same prompts, so each line is reported once."""
    seen: set[str] = set()

    class Once(TextWalker):
        def add_line(self, line: str, section: str | None) -> None:
            if line not in seen:
                seen.add(line)
                super().add_line(line, section)

    with Output(package.document, None, "template") as output:
        for part in package.unread(r"ppt/(\w*masters|slidelayouts)/[^/]*\.xml"):
            with attempt(package.document):
                Once(_RULES, output).read(package.chunks(part))
            ooxml.read_linked(package, part)
