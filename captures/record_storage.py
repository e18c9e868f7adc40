"""Records Linux's own NVMe-oF or SRP host and target over Soft-RoCE: `record_storage.py nvme|srp OUT`.

Two guests in QEMU are joined by a relay, whose clock gives the times. The needs are those of `ibwire interop`.
"""

import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import ibwire
from ibwire.bridges.linux import Guest
from ibwire.bridges.linux._image import Image

# The checksums are needed, but are no module's declared dependency.
MODULES = "crct10dif_generic crc64_rocksoft_generic crc32c_generic brd nvmet-rdma nvme-rdma sd_mod ib_srp ib_srpt"

NVME_TARGET = """
cd /sys/kernel/config/nvmet
mkdir subsystems/disk subsystems/disk/namespaces/1 ports/1
echo 1 > subsystems/disk/attr_allow_any_host
echo -n /dev/ram0 > subsystems/disk/namespaces/1/device_path
echo 1 > subsystems/disk/namespaces/1/enable
cd ports/1
echo rdma > addr_trtype; echo ipv4 > addr_adrfam; echo 192.0.2.2 > addr_traddr; echo 4420 > addr_trsvcid
ln -s ../../subsystems/disk subsystems/disk
"""
NVME_HOST = """
to=transport=rdma,traddr=192.0.2.2,trsvcid=4420,nr_io_queues=1,queue_size=16,keep_alive_tmo=120
to=$to,hostnqn=nqn.2014-08.org.example:host,hostid=00000000-0000-4000-8000-000000000001
echo $to,nqn=absent > /dev/nvme-fabrics || true
echo $to,nqn=disk > /dev/nvme-fabrics
until [ -e /dev/nvme0n1 ]; do sleep 0.2; done
disk=/dev/nvme0n1
leave=/sys/class/nvme/nvme0/delete_controller
"""
SRP_TARGET = """
cd /sys/kernel/config/target
mkdir -p core/rd_mcp_0/disk srpt
echo rd_pages=256 > core/rd_mcp_0/disk/control
echo 1 > core/rd_mcp_0/disk/enable
echo 5555 > srpt/discovery_auth/rdma_cm_port
group=srpt/0x$(tr -d : < /sys/class/infiniband/rxe0/ports/1/gids/0)/tpgt_1
host=0x0000000000000000000000fffe000001
mkdir -p $group/lun/lun_0 $group/acls/$host/lun_0
ln -s $PWD/core/rd_mcp_0/disk $group/lun/lun_0/disk
ln -s $PWD/$group/lun/lun_0 $group/acls/$host/lun_0/disk
echo 1 > $group/enable
"""
SRP_HOST = """
add=/sys/class/infiniband_srp/srp-rxe0-1/add_target
to=dest=192.0.2.2:5555,queue_size=16,ch_count=1
echo id_ext=1,ioc_guid=1,$to > $add || true
echo id_ext=000000fffe000002,ioc_guid=000000fffe000002,$to > $add
until [ -e /dev/sda ]; do sleep 0.2; done
disk=/dev/sda
leave=$(echo /sys/class/srp_remote_ports/*/delete)
"""
# Each host is first refused once. Then, at sectors 8, 64 and 256: 512 bytes, 4 KiB and 32 KiB, out and back.
WORK = """
sleep 2
seq 100000 | head -c 32768 > /tmp/data
for place in 512:8 4096:8 32768:4; do
    dd if=/tmp/data of=$disk bs=${place%:*} seek=${place#*:} count=1 oflag=direct conv=notrunc
    dd if=$disk of=/tmp/back bs=${place%:*} skip=${place#*:} count=1 iflag=direct
    cmp -n ${place%:*} /tmp/data /tmp/back
done
echo 1 > $leave
sleep 2
"""
SCRIPTS = {"nvme": (NVME_TARGET, NVME_HOST), "srp": (SRP_TARGET, SRP_HOST)}


def pack_modules(folder: Path) -> bytes:
    """An archive of the storage modules and all that they need, named in the order of loading."""
    needs = subprocess.check_output(["apt-cache", "depends", "linux-image-amd64"], text=True)
    subprocess.run(["apt-get", "download", re.findall(r"Depends: (\S+)", needs)[0]], cwd=folder, check=True)
    subprocess.run(["dpkg-deb", "-x", *folder.glob("*.deb"), folder / "kernel"], check=True)
    files = {path.stem: path for path in folder.glob("kernel/**/*.ko")}
    ordered: dict[str, bytes] = {}

    def add(name: str) -> None:
        if name in files and name not in ordered:
            module = files[name].read_bytes()
            for needed in re.findall(rb"\0depends=([^\0]*)", module)[0].decode().split(","):
                add(needed)
            ordered[name] = module

    for name in MODULES.split():
        add(name)
    (folder / "storage").mkdir()
    for number, (name, module) in enumerate(ordered.items()):
        (folder / f"storage/{number:02}-{name}.ko").write_bytes(module)
    return subprocess.check_output("find storage | cpio --create --format=newc", shell=True, cwd=folder)


class StorageGuest(Guest):
    def __init__(self, number: int, modules: bytes, folder: Path) -> None:
        self.mac, self.ipv4, self.ipv6 = f"02:00:00:00:00:0{number}", f"192.0.2.{number}", f"2001:db8::{number}"
        self._modules, self._initramfs = modules, folder / f"initramfs{number}"
        super().__init__(print)

    def _launch(self, image: Image, cleanup: ExitStack) -> None:
        self._initramfs.write_bytes(image.initramfs.read_bytes() + self._modules)
        super()._launch(image._replace(initramfs=self._initramfs), cleanup)


def run(guest: Guest, script: str, peer: Guest) -> list[ibwire.Packet]:
    """Relays frames until the script ends, and returns those that are RoCE."""
    job, packets, deadline = guest.start(f"set -e\n{script}"), [], time.monotonic() + 300
    while not job.done() and time.monotonic() < deadline:
        for sender, receiver in ((guest, peer), (peer, guest)):
            while frame := sender.carrier.receive(0.001):
                packets.append(ibwire.decode(frame, "ethernet"))
                packets[-1].frame.time_ns = time.time_ns()
                receiver.carrier.send(frame)
    if job.status != 0:
        sys.exit("\n".join(["failed:", script, job.output, *(one.run("dmesg | tail").output for one in (guest, peer))]))
    return [packet for packet in packets if ibwire.BTH in packet]


def main(protocol: str, out: str) -> None:
    # Those that the guest has already are refused.
    load = "for module in /storage/*; do insmod $module || true; done; mount -t configfs none /sys/kernel/config"
    target_script, host_script = SCRIPTS[protocol]
    with tempfile.TemporaryDirectory() as name:
        modules = pack_modules(folder := Path(name))
        with StorageGuest(1, modules, folder) as host, StorageGuest(2, modules, folder) as target:
            run(target, load + target_script, host)
            ibwire.write(out, run(host, load + host_script + WORK, target))


if __name__ == "__main__":
    main(*sys.argv[1:])
