"""What other packages of ibwire need of this one, and users do not."""

from ibwire.cluster.cluster import Cluster
from ibwire.cluster.management import Management
from ibwire.cluster.subnets import Subnet

host_end = Cluster._host_end
own_address = Cluster._own_address
subnet_at = Cluster._subnet_at


def subnets_in(cluster: Cluster) -> list[Subnet]:
    return cluster._subnets


def management_of(cluster: Cluster) -> Management:
    return cluster._management
