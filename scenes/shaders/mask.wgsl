// Where a mask is white, the surface becomes polished metal.
#data mask
#color metal 1 0.77 0.34
#parameter threshold 0.5 0 1

fn edit_surface(surface: ptr<function, Surface>, at: Point) {
    let share = smoothstep(threshold() - 0.03, threshold() + 0.03, mask(at.uv).r);
    surface.diffuse *= 1.0 - share;
    surface.f0 = mix(surface.f0, metal(), share);
    surface.roughness = mix(surface.roughness, 0.25, share);
}
