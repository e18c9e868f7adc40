/* The least that a libpcap program can do: fetch each packet and touch one byte of it.
   Prints the packets read and the seconds taken. */
#include <pcap/pcap.h>
#include <stdio.h>
#include <time.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    char error[PCAP_ERRBUF_SIZE] = "usage: libpcap_loop FILE";
    double start = now();
    pcap_t *capture = argc == 2 ? pcap_open_offline(argv[1], error) : NULL;
    if (!capture) {
        fprintf(stderr, "%s\n", error);
        return 2;
    }
    struct pcap_pkthdr *header;
    const u_char *bytes;
    unsigned long packets = 0, sum = 0;
    for (; pcap_next_ex(capture, &header, &bytes) == 1; packets++)
        sum += header->caplen ? bytes[0] : 0;
    pcap_close(capture);
    printf("%lu %.9f %lu\n", packets, now() - start, sum);
    return 0;
}
