// Two layers that slide at their own speeds, the near one over the far one.
#texture far
#texture near
#parameter far_speed 0.03 -1 1
#parameter near_speed 0.12 -1 1

fn edit_surface(surface: ptr<function, Surface>, at: Point) {
    let over = near(at.uv + vec2f(time() * near_speed(), 0.0));
    let color = mix(far(at.uv + vec2f(time() * far_speed(), 0.0)).rgb, over.rgb, over.a);
    surface.diffuse *= color;
    surface.emission *= color;
}
