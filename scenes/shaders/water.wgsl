// Two sets of ripples over the frame behind, which fades to the water's own colour with depth.
#data ripples
#color deep 0.01 0.16 0.2
#parameter clarity 1.2 0.05 10
#parameter distortion 0.02 0 0.1
#parameter speed 0.04 0 0.3
#parameter tiles 3 0.1 20

fn edit_surface(surface: ptr<function, Surface>, at: Point) {
    let drift = time() * speed();
    let texel = 0.5 * (ripples(at.uv * tiles() + drift) + ripples(at.uv * tiles() * 0.6 - vec2f(drift, 0.3)));
    let pushed = at.screen + (texel.xy * 2.0 - 1.0) * distortion();
    let screen = select(at.screen, pushed, gap_behind(at, pushed) > 0.0);
    let seen = exp(-max(gap_behind(at, screen), 0.0) / clarity());
    surface.emission += backdrop_at(screen) * seen;
    surface.diffuse = deep() * (1.0 - seen);
    surface.normal = bumped(at, texel, 0.5);
}
