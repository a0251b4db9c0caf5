#parameter amount 1 0 1

fn drained(color: vec3f) -> vec3f {
    return mix(color, vec3f(luminance(color)), amount());
}

fn edit_surface(surface: ptr<function, Surface>, at: Point) {
    surface.diffuse = drained(surface.diffuse);
    surface.f0 = drained(surface.f0);
    surface.emission = drained(surface.emission);
}
