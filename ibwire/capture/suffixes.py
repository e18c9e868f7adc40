"""What the name of an output says about its format."""

from ibwire.capture.target import Target, format_suffix

_FORMATS = {name: name for name in ("csv", "html", "json", "jsonl", "parquet", "pcap", "pcapng")}
_FORMATS |= {"htm": "html", "ndjson": "jsonl", "pq": "parquet", "txt": "text"}


def suggested_format(target: Target) -> str | None:
    return _FORMATS.get(format_suffix(target))
