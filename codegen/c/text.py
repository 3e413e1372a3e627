"""The Jinja environment, and the filters that keep users' text from becoming C."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import jinja2

from fuzzynose import __version__

_PLAIN_IN_STRING = re.compile(rb"[ !#-&(-)+-.0->@-\[\]-~]")  # printable, less " ' * / ? \


def identifiers(names: Iterable[str], reserved: Iterable[str] = ()) -> list[str]:
    """Distinct upper-case stems for C identifiers, to follow a prefix."""
    taken = set(reserved)
    stems = []
    for name in names:
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().upper()
        stem = base = "_".join(re.findall("[A-Z0-9]+", letters))[:40].rstrip("_") or "X"
        copy = 1
        while stem in taken:
            copy += 1
            stem = f"{base}_{copy}"
        taken.add(stem)
        stems.append(stem)
    return stems


def c_string(text: str) -> str:
    """An ASCII literal for the UTF-8 of `text`. Octal escapes end after three digits, unlike hex ones."""
    parts = (chr(b) if _PLAIN_IN_STRING.match(bytes([b])) else f"\\{b:03o}" for b in text.encode())
    return f'"{"".join(parts)}"'


def c_comment(text: str) -> str:
    """ASCII that cannot open or close a comment, continue a line or form a trigraph."""
    plain = re.sub(r"[^ -~]|\\", "_", text)
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", plain)


def c_int(value: int) -> str:
    """A literal of the right value where int has 16 bits, in which -32768 would be a long."""
    return "INT16_MIN" if value == -32768 else str(value)


def c_array(values: Iterable[int], indent: int = 4) -> str:
    """The wrapped and indented body of an initialiser."""
    margin = " " * indent
    body = ", ".join(c_int(int(value)) for value in values)
    return textwrap.fill(body, 100, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(str(files("fuzzynose.templates"))),
        autoescape=jinja2.select_autoescape(["html.j2"], default_for_string=False),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(c_string=c_string, c_comment=c_comment, c_int=c_int, c_array=c_array)
    environment.globals["version"] = __version__
    return environment


def render(template: str, /, **context: object) -> str:
    """Fill in the file `template` under templates/."""
    return _environment().get_template(template).render(context)
