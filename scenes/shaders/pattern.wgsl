// Dots, with no texture. Their edges are smoothed over one pixel.
#color dot_color 0.9 0.85 0.7
#parameter count 8 1 40
#parameter radius 0.3 0 0.7

fn edit_surface(surface: ptr<function, Surface>, at: Point) {
    let cells = at.uv * count() * vec2f(2.0, 1.0);
    let outside = (length(fract(cells) - 0.5) - radius()) / max(length(fwidth(cells)), 1e-6);
    surface.diffuse = mix(dot_color(), surface.diffuse, saturate(outside + 0.5));
}
