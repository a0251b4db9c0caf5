// Plays the frames of a sheet, row by row.
#texture sheet
#parameter columns 4 1 16
#parameter rows 4 1 16
#parameter rate 12 0 60

fn edit_surface(surface: ptr<function, Surface>, at: Point) {
    let grid = floor(vec2f(columns(), rows()));
    let frame = floor(time() * rate()) % (grid.x * grid.y);
    let texel = sheet((vec2f(frame % grid.x, floor(frame / grid.x)) + at.uv) / grid);
    surface.diffuse *= texel.rgb;
    surface.emission *= texel.rgb;
    surface.alpha *= texel.a;
}
