// The environment's cube map, reflected.
#color tint 1 1 1
#parameter amount 1 0 1

fn edit_surface(surface: ptr<function, Surface>, at: Point) {
    surface.emission += environment_at(reflect(-at.to_eye, surface.normal), 0.0) * tint() * amount();
    surface.diffuse *= 1.0 - amount();
}
