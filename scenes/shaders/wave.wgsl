// A flag in the wind: a square that is held at its left edge.
#parameter height 0.12 0 0.25
#parameter waves 1.5 0 6
#parameter speed 0.7 0 4
#margin 0.25

fn move_vertex(corner: ptr<function, Corner>) {
    let turns = 2.0 * PI * waves();
    let phase = turns * corner.uv.x - 2.0 * PI * speed() * time();
    corner.position.z += height() * corner.uv.x * sin(phase);
    let slope = height() * (sin(phase) + corner.uv.x * turns * cos(phase));
    corner.normal = normalize(vec3f(-slope, 0.0, 1.0));
}
