"""Two ports and the cable between them."""

from collections.abc import Sequence
from typing import Unpack

from ibwire._arguments import require_optional
from ibwire._errors import SettingError
from ibwire._kernel import lib
from ibwire._units import Quantity
from ibwire._words import quoted
from ibwire.capture.source import Source
from ibwire.fabric.clock import Fabric
from ibwire.fabric.design import Design
from ibwire.fabric.engine import checked
from ibwire.fabric.events import Event
from ibwire.fabric.faults import Fault, FaultRule, Selection
from ibwire.fabric.port import Port
from ibwire.fabric.replay import Replay
from ibwire.fabric.settings import PortOptions


class Link:
    """Ports `a` and `b`, joined and trained. Port settings given here go for both; `a` and `b` override them.

    docs/reference/scenario-keys.md lists the settings. With `activate=False` the ports wait in Init to be armed.
    """

    def __init__(
        self,
        *,
        length: Quantity = "1m",
        ber: float = 0.0,
        burst: int = 1,
        retry: bool = False,
        retry_timeout: Quantity | None = None,
        retry_window: Quantity | None = None,
        training: Quantity = "10us",
        activate: bool = True,
        a: PortOptions | None = None,
        b: PortOptions | None = None,
        seed: int | None = None,
        fabric: Fabric | None = None,
        **both: Unpack[PortOptions],
    ) -> None:
        require_optional("fabric", fabric, Fabric)
        if fabric is not None and seed is not None:
            raise SettingError("seed", "a link in a fabric uses the fabric's seed")
        options = {
            "length": length, "ber": ber, "burst": burst, "retry": retry, "retry_timeout": retry_timeout,
            "retry_window": retry_window, "training": training, "activate": activate, "a": a, "b": b,
        }  # fmt: skip
        design = Design(options | both)
        fabric = fabric or Fabric(seed=seed or 0)
        suffix = len(fabric._ports) // 2 or ""
        names = [
            f"{side}{suffix}" if end.name is None else end.name for side, end in zip("ab", design.ends, strict=True)
        ]
        if names[0] == names[1] or not all(isinstance(name, str) and name.isprintable() for name in names):
            raise SettingError("name", f"the ports need two different, printable names, not {quoted(names)}")
        if taken := fabric._port_names.intersection(names):
            raise SettingError("name", f"the fabric already has a port named {quoted(min(taken))}")
        self._build(design, fabric, names)

    def _build(self, design: Design, fabric: Fabric, names: Sequence[str]) -> None:
        self.fabric, self.retry, self.propagation_ps = fabric, design.retry, design.propagation_ps
        self._design, self._trained = design, design.trained
        self._rules: list[FaultRule] = []
        self._is_plugged = True
        a, b = design.ends
        first = 2 * checked(lib.ibw_add_link(fabric._engine, design.c_settings, a.c_settings, b.c_settings))
        self.a, self.b = Port(self, first, names[0], a), Port(self, first + 1, names[1], b)
        fabric._ports += (self.a, self.b)
        fabric._port_names.update(names)
        if design.noise:
            self.inject(design.noise)

    def __repr__(self) -> str:
        return f"<Link {self.a.name} to {self.b.name}: {self.width}x {self.speed}, {self.rate_gbps:g} Gb/s>"

    @property
    def speed(self) -> str:
        """The best that both ports have. The same goes for `width`, `mtu` and `lanes`."""
        return self._trained.speed

    @property
    def width(self) -> int:
        return self._trained.width

    @property
    def mtu(self) -> int:
        return self._trained.mtu

    @property
    def lanes(self) -> int:
        return self._trained.lanes

    @property
    def rate_gbps(self) -> float:
        """The data rate in each direction."""
        return float(self._trained.rate_bps / 10**9)

    def run(self, duration: Quantity | None = None, *, stop_when_idle: bool = False) -> bool:
        """Runs the link's fabric: see `Fabric.run`."""
        return self.fabric.run(duration, stop_when_idle=stop_when_idle)

    def step(self) -> list[Event]:
        """Steps the link's fabric: see `Fabric.step`."""
        return self.fabric.step()

    def unplug(self) -> None:
        """Both ports go Down. What is queued or on the cable is dropped; streams wait."""
        self._is_plugged = False
        self._connect()

    def plug(self) -> None:
        """A link that is Down trains and comes up, with its credits and sequence numbers reset."""
        self._is_plugged = True
        self._connect()

    @property
    def _is_connected(self) -> bool:
        return self._is_plugged and self.a.is_enabled and self.b.is_enabled

    def _connect(self) -> None:
        checked(lib.ibw_set_plugged(self.fabric._engine, self.a._number, self._is_connected))

    def inject(self, fault: Fault, **selection: Unpack[Selection]) -> FaultRule:
        """Adds a rule for the frames that either port sends. Rules act in the order they were added.

        `fault` is Drop(), Corrupt(), Delay(time), Duplicate(), BitErrors(ber), or a function that takes
        a Frame and returns one of the first four, or None. Without a selection it gets every data frame.
        """
        return FaultRule(self, 0b11, fault, selection)

    def replay(self, source: Source, *, where: str | None = None) -> None:
        """Like `Port.replay`, in both directions: `a` sends the capture's even interfaces, `b` the odd."""
        Replay([self.a, self.b], source, where)
