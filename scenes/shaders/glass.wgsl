// Shows the frame behind it, pushed about by a normal map.
#data bumps
#color tint 0.85 0.95 1
#parameter distortion 0.04 0 0.2
#parameter tiles 2 0.1 10

fn edit_surface(surface: ptr<function, Surface>, at: Point) {
    let texel = bumps(at.uv * tiles());
    let pushed = at.screen + (texel.xy * 2.0 - 1.0) * distortion();
    // What stands in front must not show in it.
    surface.emission += backdrop_at(select(at.screen, pushed, gap_behind(at, pushed) > 0.0)) * tint();
    surface.normal = bumped(at, texel, 0.5);
    surface.diffuse = vec3f(0.0);
}
