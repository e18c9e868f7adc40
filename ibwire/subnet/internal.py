"""What other packages of ibwire need of this one, and users do not."""

from ibwire.subnet.ipoib.interface import IPoIBInterface
from ibwire.subnet.manager import SubnetManager
from ibwire.subnet.manager.settings import Settings
from ibwire.subnet.pending import Pending
from ibwire.subnet.policy import Policy, QoS

end_pending = Pending._end
qos_on_lanes = QoS._on_lanes


def hoq_life_code(policy: Policy) -> int:
    return policy._hoq_life_code


def settings_of(manager: SubnetManager) -> Settings:
    return manager._settings


def is_open(interface: IPoIBInterface) -> bool:
    return interface._link.is_open
