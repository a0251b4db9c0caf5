// The environment's cube map, bent once at the surface.
#color tint 1 1 1
#parameter ior 1.5 1 2.5

fn edit_surface(surface: ptr<function, Surface>, at: Point) {
    surface.emission += environment_at(refract(-at.to_eye, surface.normal, 1.0 / ior()), 0.0) * tint();
    surface.diffuse = vec3f(0.0);
}
