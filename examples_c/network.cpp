// A server and a client that predicts its own player, with corrections and lag compensation. Both run in this one
// process, joined by queues that hold each message back for a tenth of a second.
#include <dolmen.hpp>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <vector>

using namespace dolmen;

constexpr float TIME_STEP = 1.0f / 60;
constexpr int LATENCY = 6; // Ticks, each way.

// What the player did in one of the client's ticks.
struct Command {
    int number;
    CharacterInput input;
    std::optional<Ray> shot;
    int seen_tick; // The server's tick that the client was showing.
};

// The server's bodies after a tick, in which it took the command of this number.
struct Update {
    int tick, command;
    std::vector<uint8_t> states;
};

template <class Message> class Wire {
public:
    void send(int now, Message message) { queue_.push_back({now + LATENCY, std::move(message)}); }

    std::optional<Message> receive(int now) {
        if (queue_.empty() || queue_.front().first > now) return {};
        Message message = std::move(queue_.front().second);
        queue_.pop_front();
        return message;
    }

private:
    std::deque<std::pair<int, Message>> queue_;
};

// Each side builds its own. Their handles need not match, since body states hold none.
struct Arena {
    World world = *World::create();
    Character player = *world.add_character({}, {{0, 0, 0}, {0, 0, 0, 1}});
    Body target = add_box(DOLMEN_BODY_KINEMATIC, {0.25f, 0.9f, 0.25f}, {-12, 1, 15});
    std::array<DolmenBody, 2> shared = {player, target};

    Arena() {
        add_box(DOLMEN_BODY_STATIC, {40, 0.5f, 40}, {0, -0.5, 0});
        add_box(DOLMEN_BODY_STATIC, {1, 0.1f, 6}, {3, 0.1, 0});
        add_box(DOLMEN_BODY_STATIC, {0.5f, 0.6f, 6}, {7, 0.6, 0});
        target.set_linear_velocity({5, 0, 0}).or_abort();
    }

    Body add_box(uint32_t kind, Vec3 half, Point centre) const {
        BodyDef def;
        def.kind = kind;
        def.pose.position = centre;
        Geometry box = *Geometry::create_box(half.x, half.y, half.z);
        ColliderDef collider;
        collider.geometry = box;
        Body body = *world.add_body(def);
        body.add_collider(collider).or_abort();
        return body;
    }
};

class Server {
public:
    Arena arena;
    int shots = 0, hits = 0, hits_without_rewinding = 0;

    Server() {
        for (Snapshot &snapshot : history_) snapshot = *arena.world.save();
    }

    Update run(int tick, const Command &command) {
        if (command.shot && tick - command.seen_tick < int(history_.size())) {
            // The shot is judged in a second world, put back to what the shooter saw.
            past_.restore(slot(command.seen_tick)).or_abort();
            shots++;
            hits += hits_target(past_, *command.shot);
            hits_without_rewinding += hits_target(arena.world, *command.shot);
        }
        arena.player.set_input(command.input).or_abort();
        arena.world.step(TIME_STEP).or_abort();
        arena.world.save_into(slot(tick)).or_abort();

        Update update{tick, command.number, {}};
        update.states.resize(arena.world.get_body_states(arena.shared, {})->total());
        arena.world.get_body_states(arena.shared, update.states).or_abort();
        return update;
    }

private:
    std::array<Snapshot, 32> history_;
    World past_ = *World::create();

    Snapshot &slot(int tick) { return history_[std::size_t(tick) % history_.size()]; }

    bool hits_target(WorldRef world, const Ray &shot) const {
        QueryFilter filter;
        filter.ignored_body = arena.player;
        return world.cast_ray(shot, filter)->body.id == DolmenBody(arena.target).id;
    }
};

// It never steps its world. Its player runs ahead of the server, and all else is where the server last had it.
class Client {
public:
    Arena arena;
    int seen_tick = -1;

    void predict(const Command &command) {
        unconfirmed_.push_back(command);
        play(command);
    }

    // Takes the server's word, and plays again what the server has yet to see.
    void correct(const Update &update) {
        arena.world.set_body_states(arena.shared, update.states).or_abort();
        seen_tick = update.tick;
        while (!unconfirmed_.empty() && unconfirmed_.front().number <= update.command) unconfirmed_.pop_front();
        for (const Command &command : unconfirmed_) play(command);
    }

private:
    std::deque<Command> unconfirmed_;

    void play(const Command &command) const {
        arena.player.set_input(command.input).or_abort();
        arena.player.move(TIME_STEP).or_abort();
    }
};

static double distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

// The player runs over a kerb to a wall and back, jumps now and then, and shoots at where it sees the target.
static Command act(const Client &client, int tick) {
    Command command{tick, {}, {}, client.seen_tick};
    command.input.velocity = {tick % 240 < 120 ? 4.0f : -3.0f, 0, 0.5f};
    command.input.jump_speed = tick % 70 == 69 ? 4.0f : 0.0f;
    if (tick % 40 == 39) {
        Point eye = client.arena.player.get_pose()->position, aim = client.arena.target.get_pose()->position;
        eye.y += 1.6;
        double length = distance(eye, aim);
        Vec3 way = {float((aim.x - eye.x) / length), float((aim.y - eye.y) / length), float((aim.z - eye.z) / length)};
        command.shot = Ray{eye, way, 100};
    }
    return command;
}

static void expect(bool holds, const char *claim) {
    if (!holds) {
        std::fprintf(stderr, "expected that %s\n", claim);
        std::exit(EXIT_FAILURE);
    }
}

int main() {
    constexpr int SHOVE = 150; // The server shoves the player, which the client cannot foresee.
    Server server;
    Client client;
    Wire<Command> up;
    Wire<Update> down;
    std::vector<Point> predicted;
    double error_before = 0, error_during = 0, error_after = 0;

    for (int tick = 0; tick < 330; tick++) {
        if (std::optional<Update> update = down.receive(tick)) client.correct(*update);
        Command command = act(client, tick);
        client.predict(command);
        predicted.push_back(client.arena.player.get_pose()->position);
        up.send(tick, command);

        if (tick == SHOVE) server.arena.player.apply_impulse({0, 200, -400}).or_abort();
        if (std::optional<Command> arrived = up.receive(tick)) {
            down.send(tick, server.run(tick, *arrived));
            double &worst = tick < SHOVE ? error_before : tick < SHOVE + 120 ? error_during : error_after;
            Point real = server.arena.player.get_pose()->position;
            worst = std::fmax(worst, distance(predicted[std::size_t(arrived->number)], real));
        }
    }

    std::printf("The prediction was off by up to %.4f m before the shove, %.2f m during it, and %.4f m after.\n",
                error_before, error_during, error_after);
    std::printf("%d of %d shots hit. Without rewinding, %d would have.\n", server.hits, server.shots,
                server.hits_without_rewinding);
    expect(error_before < 0.01 && error_after < 0.01, "the client foresees its own moves");
    expect(error_during > 0.1, "it does not foresee the shove");
    expect(server.hits == server.shots && server.hits_without_rewinding == 0, "only rewinding makes the shots hit");
}
