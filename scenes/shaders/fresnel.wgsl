// Refraction head on, and reflection at grazing angles.
#color tint 0.6 0.9 1
#parameter ior 1.3 1 2.5
#parameter power 3 1 8

fn edit_surface(surface: ptr<function, Surface>, at: Point) {
    let through = environment_at(refract(-at.to_eye, surface.normal, 1.0 / ior()), 0.0) * tint();
    let mirrored = environment_at(reflect(-at.to_eye, surface.normal), 0.0);
    surface.emission += mix(through, mirrored, pow(1.0001 - saturate(dot(at.to_eye, surface.normal)), power()));
    surface.diffuse = vec3f(0.0);
}
