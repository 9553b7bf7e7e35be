"""Game loops with one faulty line each. With `bug` false, that line is mended."""

from functools import partial

from . import collision as c
from .bodies import direction, hits
from .scenario import faulty

RECT = ("rect",)


def shoot(w, bug, wall_x, speed, shots, closing=0):
    w.block(0, 0, 12, 1)
    gun, bullets = w.actor(1), []
    wall = w.block(wall_x, -3, w.uniform(0.1, 0.3), 3, False if closing else None, fixed=not closing)
    times = w.rng.sample(range(3, 45, 6), shots)
    for frame in w.frames(60, 80):
        if closing and frame >= times[0] and wall[0].pos[0] > 3 + closing:
            w.drive(wall[0], -closing)
        for bullet in bullets:
            if not bullet.dead:
                w.move(bullet, c.vanish if bug else c.in_substeps(c.vanish))
                bullet.dead |= bullet.pos[0] > 25
        if frame in times:
            bullets.append(w.ball(gun.end(0) + 0.05, -0.5, (speed, w.uniform(-0.03, 0)), 0.25))


@faulty()
def tunnel_fast_shot(w, bug):
    shoot(w, bug, w.uniform(6, 10), w.uniform(0.5, 1.5), w.choice((1, 2, 3)))


@faulty()
def tunnel_first_step(w, bug):
    shoot(w, bug, w.uniform(2.3, 2.7), w.uniform(1.6, 3), 1)


@faulty()
def tunnel_head_on(w, bug):
    shoot(w, bug, w.uniform(12, 16), w.uniform(0.35, 0.5), 1, closing=w.uniform(0.2, 0.33))


@faulty()
def tunnel_long_fall(w, bug):
    w.block(0, 0, 8, w.uniform(0.1, 0.3))
    hero = w.actor(3, -w.uniform(25, 50), scale=0.7)
    for _ in w.frames(80, 100):
        hero.vel[1] += w.gravity * w.dt
        w.move(hero, None if bug else c.in_substeps(c.deepest_first))


@faulty(integer=False)
def tunnel_slow_frame(w, bug):
    w.block(9, -5, w.uniform(0.15, 0.5), 8)
    ball, hitch = w.ball(1, -1, (w.uniform(0.15, 0.25), w.uniform(-0.03, 0.03))), w.rng.randint(28, 45)
    bounce = partial(c.deepest_first, bounce=1)
    for frame in w.frames(60, 90):
        w.dt *= w.uniform(6, 12) if frame == hitch else 1
        w.move(ball, bounce if bug else c.in_substeps(bounce))


@faulty()
def tunnel_dash(w, bug):
    w.block(0, 0, 24, 1)
    w.block(7, -3, w.uniform(0.1, 0.3), 3)
    hero, start, boost = w.actor(1), w.rng.randint(10, 35), w.uniform(1.1, 1.7) / w.speed
    for frame in w.frames(60, 80):
        w.walk(hero, boost if 0 <= frame - start < 5 else 1, None if bug else c.in_substeps(c.deepest_first))


@faulty(integer=False)
def jitter_damped_flip(w, bug):
    w.room(6, roof=True, tiled=False)
    ball, keep = w.ball(3, -2, (w.uniform(0.1, 0.3), w.uniform(-0.1, 0.1))), w.uniform(0.85, 0.95)
    for _ in w.frames():
        w.move(ball, partial(c.flip, keep=keep) if bug else partial(c.deepest_first, bounce=keep))


@faulty()
def jitter_paddle_edge(w, bug):
    w.block(-2, -8, 1, 12)
    paddle = w.add(6, -w.uniform(4, 8), 0.6, 3, solid=True)
    ball, pace = w.ball(w.uniform(1, 3), 0, (w.snap(w.uniform(0.08, 0.15)), 0)), w.uniform(0.06, 0.12)
    for _ in w.frames(70, 110):
        w.drive(paddle, 0, pace if paddle.middle(1) < 0 else 0)
        w.move(ball, partial(c.flip, axis=0) if bug else partial(c.deepest_first, bounce=1))


@faulty()
def jitter_push_too_far(w, bug):
    w.room(6)
    hero, margin = w.actor(3, -1.5), w.snap(w.speed * w.uniform(1, 1.8))
    for _ in w.frames(70, 110):
        hero.vel = [w.speed, 0]
        w.move(hero, partial(c.first_hit, margin=margin if bug else 0))


@faulty()
def jitter_grounded_flag(w, bug):
    w.room()
    hero, pace = w.actor(2, -w.uniform(0.5, 3)), w.choice((0, 0.4))
    w.gravity = max(w.gravity, w.referee.pixel)
    for _ in w.frames(60, 100):
        if hits(hero, *w.solids(hero)):  # it lands or it falls, never both in one frame
            hero.vel = [pace * w.speed, 0]
            w.move(hero, c.deepest_first)
        else:
            w.walk(hero, pace, c.free if bug else None)


@faulty()
def jitter_squeezed(w, bug):
    w.block(-1, -4, 1, 4, tiled=False)
    w.block(-1, 0, 8, 1)
    hero, door = w.actor(0.3, -1), w.add(w.uniform(2, 4), -4, 1, 4, solid=True)
    gap = hero.size[0] * (w.uniform(0.75, 0.9) if bug else 1)
    for _ in w.frames(80, 120):
        door.pos[0] = w.snap(max(gap, door.pos[0] - w.speed * w.dt))
        w.move(hero, c.first_hit)


def slide(w, code, types=RECT, press=0, grip=(0.2, 0.9)):
    """Speed up along a row of tiles, held against it by gravity or by a key."""
    w.block(0, 0, 24, 1, tiled=True)
    w.bodies.reverse()  # the tile ahead comes first in the list
    w.gravity = max(w.gravity, 2 * w.referee.pixel)
    hero, push = w.actor(1, 0, types), w.gravity * w.uniform(*grip)
    hero.shift((w.snap(1.02 - hero.size[0] % 1 + w.uniform(0, 0.2)), 0))
    w.speed = min(w.speed, w.uniform(0.04, 0.08)) if code in (c.touching_blocks, c.unsorted_sweep) else w.speed
    for _ in w.frames():
        hero.vel = [min(hero.vel[0] + push * w.dt, w.speed), press * w.speed or hero.vel[1] + w.gravity * w.dt]
        w.move(hero, code)


@faulty()
def snag_least_overlap(w, bug):
    slide(w, c.least_overlap if bug else None)


@faulty(integer=False)
def snag_stumble(w, bug):
    slide(w, c.least_overlap if bug else None, grip=(1.05, 1.3))


@faulty(integer=False)
def snag_round_as_box(w, bug):
    slide(w, c.least_overlap if bug else None, ("circle", "capsule"))


@faulty()
def snag_diagonal_keys(w, bug):
    slide(w, c.least_overlap if bug else None, press=w.uniform(1, 1.5), grip=(9, 9))


@faulty()
def snag_touching_counts(w, bug):
    slide(w, c.touching_blocks if bug else None, grip=(0.5, 5))


@faulty()
def snag_unsorted_sweep(w, bug):
    slide(w, c.unsorted_sweep if bug else None, grip=(0.5, 5))


def land(w, code, tiled=None):
    w.block(0, 0, 9, 4, tiled)
    hero, pace = w.actor(2, -w.uniform(0.1, 2.5)), w.choice((0, 0, 0.3))
    for _ in w.frames(60, 75):
        w.walk(hero, pace, code)


@faulty(integer=False)
def sink_no_push_out(w, bug):
    land(w, c.halt if bug else None)


@faulty(integer=True)
def sink_integer_gravity(w, bug):
    w.gravity = 1 / w.tile
    land(w, c.halt if bug else None)


@faulty(integer=False)
def sink_speed_kept(w, bug):
    w.gravity /= 3
    land(w, partial(c.first_hit, share=w.uniform(0.3, 0.6)) if bug else None, tiled=False)


@faulty(integer=True, mirror=False)
def sink_truncation(w, bug):
    w.block(0, -4, 9, 4)  # y points up in this game, so truncation rounds any fall up to a pixel
    hero, pull = w.actor(3, w.uniform(2, 4)), w.uniform(0.2, 0.6) / w.tile
    for _ in w.frames(60, 75):
        hero.vel[1] -= pull
        w.move(hero, c.halt if bug else None, truncate=True)


@faulty()
def sink_rising_lift(w, bug):
    w.block(-4, 0, 4, 1)
    lift, hero = w.add(0, 0, 3, 2, solid=True), w.actor(1)
    start, pace = w.rng.randint(25, 45), max(w.uniform(0.01, 0.03), w.referee.pixel)
    for frame in w.frames(60, 75):
        step = w.drive(lift, 0, -pace if frame > start else 0)
        w.move(hero, c.free, carry=(0, 0) if bug else step)


@faulty()
def pop_past_the_middle(w, bug):
    w.block(-2, 2, 14, 1)
    w.block(w.uniform(8, 12), -3, w.uniform(0.2, 0.5), 5, tiled=False)
    hero, start, dash = w.actor(0), w.rng.randint(15, 40), w.uniform(0.6, 0.95)
    for frame in w.frames(60, 80):
        hero.vel = [dash if 0 <= frame - start < 14 else w.speed, 0]
        w.move(hero, c.deepest_first if bug else c.in_substeps(c.deepest_first))


@faulty()
def pop_by_facing(w, bug):
    w.room(14)
    w.block(5, -4, w.choice((0.5, 1, 2)), 4)
    hero, blow = w.actor(3.5, -1.2), w.rng.randint(8, 20)
    for frame in w.frames(60, 70):  # it faces left, and is knocked back to the right
        hero.vel = [-w.speed if frame < blow else 0.25 if frame < blow + 16 else 0, 0]
        w.move(hero, partial(c.by_sign, axis=0, heading=-1) if bug else None)


@faulty(steady=True)
def pop_turning_away(w, bug):
    w.block(0, 0, 10, 1)
    w.block(5, -4, w.choice((0.5, 1, 2)), 4)
    hero, turn = w.actor(2.5, 0, RECT), w.rng.randint(35, 55)
    for frame in w.frames(65, 90):
        hero.vel = [w.speed if frame < turn else -w.speed, 0]
        w.move(hero, c.resolve_then_move if bug else None)


@faulty()
def pop_head_bump(w, bug):
    w.room()
    w.block(2, -3.5, 6, w.choice((0.5, 1)))
    hero, leap = w.actor(w.uniform(3, 6)), w.rng.randint(10, 40)
    for frame in w.frames(60, 90):
        w.walk(hero, 0, partial(c.by_sign, axis=1, heading=1) if bug else None, jump=frame == leap)


@faulty()
def pop_onto_the_wall(w, bug):
    w.block(0, 0, 20, 1)
    w.block(6, -(height := w.choice((2, 3))), 12, height, tiled=False)
    hero = w.actor(2)
    for _ in w.frames(70, 100):
        w.walk(hero, 1, partial(c.by_sign, axis=1, heading=1) if bug else None)


@faulty()
def pop_off_the_ledge(w, bug):
    w.block(2, 0, w.choice((5, 8)), 1, tiled=False)
    hero, release = w.actor(w.uniform(1, 3), -w.uniform(3, 6)), w.rng.randint(30, 40)
    for frame in w.frames(60, 70):
        w.walk(hero, frame < release, partial(c.by_sign, axis=0) if bug else None)


def reshape(w, bug, hero, change, start, length=1):
    """Walk right, change shape and try to walk back. The mended game refuses a change that does not fit."""
    for frame in w.frames(start + length + 45, start + length + 80):
        if 0 <= frame - start < length:
            before = hero.copy()
            change()
            if not bug and hits(hero, *w.solids(hero, 2)):
                hero.pos, hero.size, hero.angle = before.pos, before.size, before.angle
        hero.vel = [w.speed if frame < start else 0 if frame < start + length + 10 else -w.speed, 0]
        w.move(hero, c.undo)


@faulty()
def stuck_standing_up(w, bug):
    w.room()
    hero = w.actor(1, 0, ("rect", "rect", "capsule"))
    tall = hero.size[0], hero.size[1] + w.snap(w.uniform(0.5, 0.9))
    w.block(3, -hero.size[1] - w.uniform(1.05, 1.3), 8, 1)
    reshape(w, bug, hero, lambda: hero.resize(tall), w.rng.randint(35, 60))


@faulty()
def stuck_power_up(w, bug):
    w.room(5)
    hero, rate = w.actor(2), w.choice((1, 1, 5))
    gain = [2 * w.snap(length * 0.4 / rate) for length in hero.size]
    reshape(w, bug, hero, lambda: hero.resize([hero.size[k] + gain[k] for k in (0, 1)]), 45, rate)


@faulty()
def stuck_quarter_turn(w, bug):
    w.room(5)
    hero = w.actor(2, -1, RECT)
    hero.resize((hero.size[0], hero.size[0] + 2 * w.snap(w.uniform(0.25, 0.6))))
    reshape(w, bug, hero, lambda: hero.resize(hero.size[::-1]), 45)


@faulty(integer=False)
def stuck_steering(w, bug):
    w.room(5)
    car, rate = w.actor(2, -1.5, ("oriented-rect",)), w.uniform(2, 6)
    car.resize((car.size[0], car.size[0] * w.uniform(1.7, 2.4)))
    reshape(w, bug, car, lambda: setattr(car, "angle", car.angle + rate), 45, w.rng.randint(8, 15))


def to_and_fro(w, bug, slant=0, patrol=False, uneven=0):
    w.room(8 if patrol else 20, roof=bool(slant))
    hero, heading, leg = w.actor(4, -3 if slant else 0), 1, w.rng.randint(30, 50)
    speed = (w.rng.randint(1, w.tile // 10 + 1) + w.uniform(0.2, 0.8)) / w.tile
    for frame in w.frames(140, 220):
        w.dt += w.uniform(-uneven, uneven)
        if (not hero.vel[0] and frame) if patrol else frame % leg == leg - 1:
            heading = -heading
        hero.vel = [heading * speed * part for part in direction(slant)]
        w.move(hero, truncate=bug)


@faulty(integer=True, mirror=False)
def rounding_keys(w, bug):
    to_and_fro(w, bug)


@faulty(integer=True, mirror=False)
def rounding_patrol(w, bug):
    to_and_fro(w, bug, patrol=True)


@faulty(integer=True, mirror=False)
def rounding_diagonal(w, bug):
    to_and_fro(w, bug, slant=45)


@faulty(integer=True, mirror=False)
def rounding_time_step(w, bug):
    to_and_fro(w, bug, uneven=0.05)
