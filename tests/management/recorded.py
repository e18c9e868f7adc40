"""The MADs that OpenSM and the diagnostic tools exchanged with a simulated fabric."""

from ibwire import decode_mad
from tests.support import outside

RECORDINGS = {"sweep": 600, "linkdown": 300, "diags": 100}  # At least so many MADs.


def wires(name):
    lines = outside(f"opensm/{name}-mads.tsv").read_text().splitlines()
    return [bytes.fromhex(line.split("\t")[-1]) for line in lines if not line.startswith("#")]


def answers(name, header_class):
    return [mad for mad in map(decode_mad, wires(name)) if header_class in mad and mad.mad.method & 0x80]
