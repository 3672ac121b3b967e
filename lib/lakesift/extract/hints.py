"""All that readers and detectors take from a file's name.

Copies share a verdict if their names give the same hints, so no other module may look into one.
"""

import re

_COMPRESSED = ("gz", "gzip", "bz2", "xz", "zst", "zstd", "lz4", "sz", "snappy")

TABLE_NAME = re.compile(r"\.(?:csv|tsv|tab|psv)\Z", re.I)
SQL_NAME = re.compile(r"\.sql\Z", re.I)
YAML_NAME = re.compile(r"\.ya?ml\Z", re.I)
CODE_NAME = re.compile(
    r"\.(?:py[iwx]?|go|[cm]?[jt]sx?|[ch](?:c|h|pp|xx)?|cs|java|kts?|scala|groovy|gradle|rs|rb|p[lm]"
    r"|php|swift|mm?|dart|lua|r|jl|(?:ba|z|k)?sh|ps1|bat|sql|hql|vbs?|bas|s?css|tf|proto|s|asm|hs"
    r"|exs?|erl|clj|el|f90|sas|tcl|cmake|mk)$|(?:^|/)(?:make|docker|jenkins)file$",
    re.I,
)
LOG_NAME = re.compile(r"\.(?:log|out|err)(?:\.\d+)?$|(?:^|/)(?:syslog|stdout|stderr)$", re.I)
CONFIGURATION_NAME = re.compile(
    r"\.(?:conf|cfg|cnf|config|ini|toml|properties|env|ya?ml|service|lock|mod)$|/\.\w+rc$", re.I
)
EMBEDDED_NAME = re.compile(r"(?:\A|!/)embedded-(?!.*!/)")  # for a member's place
_ALL = (TABLE_NAME, SQL_NAME, YAML_NAME, CODE_NAME, LOG_NAME, CONFIGURATION_NAME, EMBEDDED_NAME)


def inner_name(name: str) -> str:
    """Of the one member of a compressed file."""
    base = name.rpartition("/")[2]
    stem, _, extension = base.rpartition(".")
    return stem if stem and extension.lower() in _COMPRESSED else base


def hints_in(name: str) -> tuple[bool, ...]:
    """For the file itself, and for its member if it turns out to be compressed."""
    return tuple(bool(hint.search(own)) for own in (f"/{name}", inner_name(name)) for hint in _ALL)
