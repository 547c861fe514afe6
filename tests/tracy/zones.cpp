// Connects to a Tracy client on a port of localhost as a profiler does, and prints each nesting of zones that it sends,
// such as "frame/liquid", and the names of its frames and plots. It is built on the client's own headers.
#include <arpa/inet.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/TracyProtocol.hpp"
#include "common/TracyQueue.hpp"
#include "common/tracy_lz4.hpp"

using namespace tracy;
using enum QueueType;

constexpr size_t WANTED_ZONES = 20000;

static int link_;
static size_t zones, unanswered;
static uint32_t thread;
static std::map<uint32_t, std::vector<uint64_t>> open_zones;
static std::set<std::vector<uint64_t>> nestings;
static std::deque<uint64_t> asked_places;
static std::map<uint64_t, uint64_t> name_of_place;
static std::map<uint64_t, std::string> texts;

static void require(bool holds, const char *fault) {
    if (!holds) fprintf(stderr, "%s\n", fault), exit(1);
}

static void receive(void *to, size_t bytes) {
    require(recv(link_, to, bytes, MSG_WAITALL) == ssize_t(bytes), "the client has hung up");
}

static bool ask_once(ServerQuery type, uint64_t pointer) {
    static std::set<std::pair<ServerQuery, uint64_t>> asked;
    if (!pointer || !asked.insert({type, pointer}).second) return false;
    ServerQueryPacket packet{type, pointer, 0};
    unanswered++;
    return send(link_, &packet, sizeof packet, 0) > 0;
}

static void begin_zone(uint64_t place) {
    if (zones++ >= WANTED_ZONES) return;
    open_zones[thread].push_back(place);
    nestings.insert(open_zones[thread]);
    if (ask_once(ServerQuerySourceLocation, place)) asked_places.push_back(place);
}

// Returns the next item.
static const char *read_item(const char *at) {
    const QueueItem &item = *reinterpret_cast<const QueueItem *>(at);
    QueueType type = item.hdr.type;
    at += QueueDataSize[item.hdr.idx];
    std::string text;
    if (type >= StringData || (type >= SingleStringData && type <= SecondStringData8)) {
        bool is_short = type == SingleStringData8 || type == SecondStringData8;
        bool is_offset = type == SingleStringData || type == SecondStringData;
        size_t length = 0;
        memcpy(&length, at, is_short ? 1 : 2);
        text.assign(at + (is_short ? 1 : 2), length + (is_offset ? ProtocolOffset8Bit : 0));
        at += (is_short ? 1 : 2) + text.size();
    }
    switch (type) {
    case ThreadContext: thread = item.threadCtx.thread; break;
    case ZoneBegin: begin_zone(item.zoneBegin.srcloc); break;
    case ZoneBegin32: begin_zone(item.zoneBegin32.srcloc); break;
    case ZoneBegin16: begin_zone(item.zoneBegin16.srcloc); break;
    case ZoneEnd: case ZoneEnd32: case ZoneEnd16:
        if (!open_zones[thread].empty()) open_zones[thread].pop_back();
        break;
    case FrameMarkMsg: ask_once(ServerQueryFrameName, item.frameMark.name); break;
    case PlotDataDouble: ask_once(ServerQueryPlotName, item.plotDataDouble.name); break;
    case SourceLocation:
        name_of_place[asked_places.front()] = item.srcloc.name;
        asked_places.pop_front(), unanswered--;
        ask_once(ServerQueryString, item.srcloc.name);
        break;
    case StringData: texts[item.stringTransfer.ptr] = text, unanswered--; break;
    case FrameName: printf("frames: %s\n", text.c_str()), unanswered--; break;
    case PlotName: printf("plot: %s\n", text.c_str()), unanswered--; break;
    default: break;
    }
    return at;
}

int main(int count, char **arguments) {
    require(count == 2, "usage: zones PORT");
    sockaddr_in address{AF_INET, htons(atoi(arguments[1])), {htonl(INADDR_LOOPBACK)}, {}};
    for (int tries = 0; connect(link_ = socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&address, sizeof address); tries++) {
        require(tries < 500, "no client listens");
        close(link_), usleep(20000);
    }
    send(link_, HandshakeShibboleth, HandshakeShibbolethSize, 0);
    send(link_, &ProtocolVersion, sizeof ProtocolVersion, 0);
    HandshakeStatus status;
    receive(&status, sizeof status);
    require(status == HandshakeWelcome, "the client speaks another protocol");
    WelcomeMessage welcome;
    OnDemandPayloadMessage so_far;
    receive(&welcome, sizeof welcome);
    if (welcome.flags & WelcomeFlag::OnDemand) receive(&so_far, sizeof so_far), puts("on demand");

    // A frame refers to those before it, so they lie in a ring like the client's.
    static char packed[LZ4Size], ring[3 * TargetFrameSize + sizeof(QueueItem)];
    LZ4_streamDecode_t *stream = LZ4_createStreamDecode();
    for (char *frame = ring; zones < WANTED_ZONES || unanswered > 0;) {
        lz4sz_t size;
        receive(&size, sizeof size);
        require(size <= LZ4Size, "a frame is too long");
        receive(packed, size);
        int length = LZ4_decompress_safe_continue(stream, packed, frame, size, TargetFrameSize);
        require(length >= 0, "a frame is damaged");
        for (const char *at = frame; at < frame + length;) at = read_item(at);
        frame = frame + length > ring + 2 * TargetFrameSize ? ring : frame + length;
    }
    std::set<std::string> paths;
    for (const auto &nesting : nestings) {
        std::string path;
        for (uint64_t place : nesting) path += (path.empty() ? "" : "/") + texts[name_of_place[place]];
        paths.insert(path);
    }
    for (const auto &path : paths) puts(path.c_str());
}
