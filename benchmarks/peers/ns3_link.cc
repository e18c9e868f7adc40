// The least that ns-3 can do with a link: two point-to-point devices, and no IP stack, application
// or trace. Payloads are ns-3's virtual zeros, and each arrival queues the next packet, so the only
// events are the devices' own two a packet.
// Prints the packets received, the seconds taken (set-up aside) and the emulated picoseconds.
#include <chrono>
#include <cstdio>
#include <string>

#include <ns3/data-rate.h>
#include <ns3/drop-tail-queue.h>
#include <ns3/node.h>
#include <ns3/point-to-point-channel.h>
#include <ns3/point-to-point-net-device.h>
#include <ns3/simulator.h>

using namespace ns3;

static const uint16_t IPV4 = 0x0800; // The device's PPP header takes only IP's protocol numbers.
static const int IN_FLIGHT = 16;     // Enough to keep a short cable busy.

static Ptr<PointToPointNetDevice> sender;
static Address destination;
static uint64_t unsent, received;
static uint32_t packet_bytes;

static void send_next()
{
    if (unsent) {
        unsent--;
        sender->Send(Create<Packet>(packet_bytes), destination, IPV4);
    }
}

static bool receive(Ptr<NetDevice>, Ptr<const Packet> packet, uint16_t, const Address &)
{
    received += packet->GetSize() == packet_bytes;
    send_next();
    return true;
}

static Ptr<PointToPointNetDevice> add_device(Ptr<PointToPointChannel> channel, DataRate rate)
{
    auto device = CreateObject<PointToPointNetDevice>();
    device->SetAddress(Mac48Address::Allocate());
    device->SetDataRate(rate);
    device->SetQueue(CreateObject<DropTailQueue<Packet>>());
    CreateObject<Node>()->AddDevice(device);
    device->Attach(channel);
    return device;
}

int main(int argc, char **argv)
{
    if (argc != 6) {
        fprintf(stderr, "usage: ns3_link PACKETS BYTES BITS_PER_SECOND DELAY_PS SCHEDULER\n");
        return 2;
    }
    unsent = std::stoull(argv[1]);
    packet_bytes = std::stoul(argv[2]);
    DataRate rate(std::stoull(argv[3]));
    Time::SetResolution(Time::PS);
    Simulator::SetScheduler(ObjectFactory(std::string("ns3::") + argv[5] + "Scheduler"));

    auto channel = CreateObject<PointToPointChannel>();
    channel->SetAttribute("Delay", TimeValue(PicoSeconds(std::stoull(argv[4]))));
    sender = add_device(channel, rate);
    auto receiver = add_device(channel, rate);
    receiver->SetReceiveCallback(MakeCallback(receive));
    destination = receiver->GetAddress();
    for (int i = 0; i < IN_FLIGHT; i++)
        Simulator::ScheduleNow(send_next);

    auto start = std::chrono::steady_clock::now();
    Simulator::Run();
    std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    printf("%llu %.9f %lld\n", (unsigned long long)received, taken.count(), (long long)Simulator::Now().GetPicoSeconds());
    sender = nullptr;
    Simulator::Destroy();
}
