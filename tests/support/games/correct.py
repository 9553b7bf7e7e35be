"""Correct game loops that do what looks like a bug."""

import math
from functools import partial

from . import collision as c
from .bodies import direction, hits
from .scenario import correct


def roam(w, each_frame, x=2, width=12):
    """A platformer played at random. `each_frame` says whether the thing that it is about has happened."""
    w.room(width)
    hero, happened = w.actor(x), False
    for frame in w.frames():
        w.walk(hero, w.key, jump=w.jump)
        happened |= bool(each_frame(hero, frame))
    return happened


@correct()
def platformer(w):
    for x in (4, 8):
        w.block(x, -w.choice((1, 3)), w.choice((1, 2)), 1)
    return roam(w, lambda hero, _: hero.end(1) < -0.9 and w.standing(hero))


@correct()
def wraps(w):
    w.block(5, -4, 1, 3)
    w.block(0, 2, 12, 1)
    ships = [w.ball(w.uniform(0, 12), y, (w.choice((-1, 1)) * w.uniform(0.15, 0.4), 0)) for y in (-5, -0.2, 1.5)]
    for _ in w.frames():
        for ship in ships:
            w.move(ship)
            if not 0 <= ship.pos[0] < 12:
                w.put(ship, ship.pos[0] % 12, ship.end(1))


@correct()
def respawns(w):
    w.block(0, 0, 6, 1)
    w.block(9, 0, 4, 1)
    hero, deaths, wait = w.actor(2), 0, w.choice((0, 0, 10))
    for _ in w.frames(140, 220):
        if hero.pos[1] < 4:
            w.walk(hero, 1)
        elif (deaths := deaths + 1) % (wait + 1) == 0:
            w.put(hero, 2, -w.choice((0, 1)))
            hero.vel = [0, 0]
    return deaths > wait


@correct()
def level_resets(w):
    crates, period, renew = w.block(4, -1, 1, 1), w.rng.randint(50, 80), w.choice((False, True))

    def reset(hero, frame):
        if frame % period == period - 1:
            w.put(hero, 0.5, 0)
            if renew:  # the next level gives the same name to another tile
                crates[0].dead = True
                w.bodies.remove(crates[0])
                crates[:] = w.block(w.rng.randint(3, 9), -2, 1, 2, False, name=crates[0].name)
            return True
        return False

    return roam(w, reset, x=7)


def gunfire(w, spent):
    w.room(10)
    gun, flying, speed, gap = w.actor(0.5), [], w.uniform(0.25, 0.6), w.rng.randint(5, 12)
    w.block(4, -4, 0.5, 2)
    for frame in w.frames():
        for bullet in flying[:]:
            w.move(bullet, c.vanish)
            if bullet.dead:
                spent(bullet, flying, gun)
        if frame % gap == 0 and len(flying) < 4:
            flying.append(w.ball(gun.end(0), -0.5, (speed, w.uniform(-0.03, 0)), 0.3))
            flying[-1].name = f"shot{len(flying) - 1}" if spent is renumber else flying[-1].name


def renumber(bullet, flying, gun):
    """Names are places in a list, so each passes to the next bullet when one goes."""
    flying.remove(bullet)
    bullet.name = "spark"
    for place, other in enumerate(flying):
        other.name = f"shot{place}"


@correct()
def bullets_vanish(w):
    gunfire(w, lambda bullet, flying, _: flying.remove(bullet))


@correct()
def renamed_objects(w):
    gunfire(w, renumber)


@correct()
def pooled_objects(w):
    def reuse(bullet, flying, gun):
        bullet.dead = False
        w.put(bullet, gun.end(0), -0.5)

    w.add(6, -3, 1, 1, fixed=True)
    gunfire(w, reuse)


@correct()
def dashes(w):
    w.room(16)
    hero, boost = w.actor(2), w.uniform(4, 9)
    for frame in w.frames():
        w.walk(hero, w.key * (boost if frame % 35 > 29 else 1), c.in_substeps(c.deepest_first), jump=w.jump)


@correct()
def jump_pads(w):
    pad, launch = w.add(4, -0.25, 1, 0.25, fixed=True), w.uniform(0.45, 0.7)

    def spring(hero, _):
        hero.vel[1] = -launch if hits(hero, pad) else hero.vel[1]
        return hits(hero, pad)

    return roam(w, spring)


@correct()
def stairs(w):
    w.room()
    hero, turn = w.actor(1, 0, ("rect",)), w.rng.randint(70, 100)
    rise, tread = w.snap(hero.size[1] * w.uniform(0.15, 0.38)), w.choice((0.5, 1))
    for i in range(1, 7):
        w.block(2 + i * tread, -i * rise, tread if i < 6 else 4, i * rise, tiled=False)

    def step_up(body, step, solids):
        ahead = body.copy()
        ahead.shift((step[0], 0))
        if hits(ahead, *solids) and w.standing(body):
            ahead.shift((0, -rise))
            body.shift((0, 0 if hits(ahead, *solids) else -rise))
        c.axis_by_axis(body, step, solids)

    for frame in w.frames(130, 180):
        w.walk(hero, 1 if frame < turn else -1, step_up)


@correct()
def ladders(w):
    w.room()
    w.block(5, -4, 4, 1)
    rungs, hero, heading = w.block(4, -4, 1, 4, solid=False), w.actor(2), -1
    for _ in w.frames(140, 200):
        if hero.pos[0] < 4 - w.speed:
            w.walk(hero, 1)
        else:
            heading = 1 if not hits(hero, *rungs) and hero.pos[1] < -3 else -1 if w.standing(hero) else heading
            hero.vel = [0, heading * w.speed * 0.7]
            w.move(hero)


@correct()
def water(w):
    w.room(8)
    w.block(0, -3, 2, 3)
    pool, hero, drift = w.block(2, -3, 6, 3, solid=False), w.actor(0.5, -3), w.uniform(0.015, 0.05)
    for frame in w.frames(130, 200):
        if hits(hero, *pool):
            hero.vel = [w.key * w.speed / 2, -0.08 if w.jump else min(hero.vel[1] + w.gravity / 4, drift)]
            w.move(hero)
        else:
            w.walk(hero, 1 if frame < 60 else w.key)


@correct()
def trigger_zones(w):
    zones = [w.add(x, -3, w.uniform(0.3, 3), 3, fixed=True) for x in (1, 5, 9)]
    return roam(w, lambda hero, _: hits(hero, *zones))


@correct()
def pickups(w):
    coins = [w.add(x, -w.choice((0.6, 2)), 0.4, 0.4, type="rect" if w.integer else "circle") for x in range(3, 11)]

    def collect(hero, frame):
        for coin in coins:
            w.drive(coin, 0, 0.02 * math.sin(frame / 6))
            coin.dead |= hits(hero, coin)
        return any(coin.dead for coin in coins)

    return roam(w, collect)


@correct()
def one_way_platforms(w):
    w.room(7)
    ledges = [tile for y in (-2, -4) for tile in w.block(1, y, 5, w.choice((0.25, 0.5, 1)), solid=False)]
    hero, landed = w.actor(3), False
    for frame in w.frames(140, 220):
        below = [tile for tile in ledges if hero.end(1) <= tile.pos[1] + 1e-6 and frame % 90 < 80]  # or drops through
        w.walk(hero, w.key / 2, jump=w.jump, also=below)
        landed |= w.standing(hero, below)
    return landed


@correct()
def lifts(w):
    w.room()
    lift, hero, leg = w.add(3, -1, 4, 0.5, solid=True), w.actor(4.5, -1), w.rng.randint(25, 50)
    vx, vy = (part * w.uniform(0.04, 0.08) for part in w.choice(((0, -1), (0, -1), (1, 0), (1, -1))))
    for frame in w.frames():
        riding, sign = w.standing(hero, [lift]), -1 if frame // leg % 2 else 1
        step = w.drive(lift, vx * sign, vy * sign)
        w.walk(hero, w.key * (frame % 30 < 6), c.deepest_first, carry=step if riding else (0, 0))


@correct()
def conveyors(w):
    w.room(16)
    hero, belt = w.actor(7), w.snap(w.choice((-1, 1)) * w.speed * w.choice((0.4, 0.7, 1, 1.3)))
    for _ in w.frames():
        on_belt = 4 < hero.middle(0) < 12 and w.standing(hero)
        w.walk(hero, w.key, jump=w.jump, carry=(belt * w.dt * on_belt, 0))


def scroll(w, pieces, share, span):
    for piece in pieces:
        w.drive(piece, -w.speed * share)
        if piece.end(0) < 0:
            w.put(piece, piece.pos[0] + span, piece.end(1))


@correct()
def looping_backgrounds(w):
    skies = [w.add(x, -8, 6, 9) for x in (0, 6, 12)]
    clouds = [w.add(x, -w.uniform(1, 4), 2, 1) for x in (1, 6, 10)]
    roam(w, lambda *_: (scroll(w, skies, 1, 18), scroll(w, clouds, 2, 14)))


@correct()
def scrolling_floors(w):
    floor, hero = w.block(0, 0, 14, 1, True, fixed=False), w.actor(3)
    for _ in w.frames():
        scroll(w, floor, 2, 14)
        w.walk(hero, 0, jump=w.jump)


@correct()
def stops_at_a_seam(w):
    w.room(14, tiled=True)
    hero, wait, rest = w.actor(1), 0, w.rng.randint(10, 40)
    lead = w.choice((0, hero.size[0] / 2, hero.size[0]))  # the part of it that the click is for
    goal = w.snap(w.rng.randint(3, 5) - lead)
    for _ in w.frames():
        w.walk(hero, min(1, (goal - hero.pos[0]) / (w.speed * w.dt)))
        if goal - hero.pos[0] < 1e-6 and (wait := wait + 1) % rest == 0:
            goal += w.rng.randint(1, 3)


@correct()
def knock_back(w):
    w.room(8)
    hero, foe, stunned, blows, force = w.actor(1), w.actor(w.uniform(2.5, 6)), 0, 0, w.uniform(2, 4)
    for _ in w.frames():
        if hits(hero, foe) and stunned <= 0:
            stunned, blows, hero.vel[1] = w.rng.randint(5, 12), blows + 1, -w.choice((0, 0.15))
        w.walk(hero, -force if (stunned := stunned - 1) >= 0 else 1)
    return blows > 0


@correct()
def balls_come_to_rest(w):
    w.room(8)
    ball, keep = w.ball(2, -w.uniform(1, 4), (w.uniform(0, 0.1), 0)), w.uniform(0.4, 0.75)
    for _ in w.frames(160, 240):
        ball.vel = [ball.vel[0] * 0.99, ball.vel[1] + w.gravity * w.dt]
        w.move(ball, partial(c.deepest_first, bounce=keep if abs(ball.vel[1]) > 4 * w.gravity else 0))
    return w.standing(ball)


@correct()
def patrols(w):
    w.room(9)
    w.block(4, -1, 1, 1)
    guards = {w.actor(x): w.choice((-1, 1)) for x in (1, 6)}
    for _ in w.frames():
        for guard, heading in guards.items():
            w.walk(guard, heading)
            guards[guard] = heading if guard.vel[0] else -heading


@correct()
def animated_hitboxes(w):
    w.room(5)
    hero, hold = w.actor(2, 0, ("rect", "rect", "capsule")), w.rng.randint(3, 8)
    poses = [[length + 2 * w.snap(w.uniform(-0.05, 0.06)) for length in hero.size] for _ in range(4)]
    for frame in w.frames():
        hero.resize(poses[frame // hold % 4])
        w.walk(hero, w.key, c.deepest_first, jump=w.jump)


@correct()
def backs_away_slowly(w):
    w.room(20)
    hero, share, leg = w.actor(5), w.uniform(0.3, 0.8), w.rng.randint(25, 45)
    for frame in w.frames(120, 180):
        w.walk(hero, -w.snap(share * w.speed) / w.speed if frame // leg % 2 else 1)


@correct()
def wind(w):
    w.room(20)
    hero, force, gusts = w.actor(9), w.snap(w.speed * w.uniform(-0.6, 0.6)), w.choice((0, 0.5))
    for frame in w.frames(120, 180):
        w.walk(hero, w.key, jump=w.jump, carry=(force * (1 + gusts * math.sin(frame / 15)) * w.dt, 0))


@correct(steady=True)
def grid_steps(w):
    w.room(7, roof=True, tiled=True)
    w.block(3, -3, 2, 1, tiled=True)
    w.hero, beat = w.add(1, -1, 1, 1, "player"), w.choice((1, 4, 8))
    for frame in w.frames():
        if frame % 8 == 0:
            heading = w.choice(((1, 0), (-1, 0), (0, 1), (0, -1)))
        w.hero.vel = [part * (frame % beat == 0) for part in heading]
        w.move(w.hero, c.undo)


@correct(integer=False)
def slopes(w):
    w.room(14)
    angle, turn = -w.uniform(12, 35), w.rng.randint(70, 100)
    cos, sin = direction(angle)
    # The ramp is 8 by 1, and its top face leaves the floor at x = 3.
    w.block(3 + 4 * cos - sin / 2 - 4, 4 * sin + cos / 2 - 0.5, 8, 1, False, type="oriented-rect", angle=angle)
    hero = w.actor(1)
    for frame in w.frames(130, 170):
        w.walk(hero, 1 if frame < turn else 0 if frame < turn + 20 else -1, c.deepest_first)
