// Turns a square to face the camera. With `upright` at 1 it turns only about the vertical.
#parameter upright 0 0 1
#margin 0.6

fn move_vertex(corner: ptr<function, Corner>) {
    let up = normalize(mix(camera_up(), vec3f(0.0, 1.0, 0.0), upright()));
    let ahead = normalize(cross(camera_right(), up));
    corner.position = to_object(cross(up, ahead) * corner.position.x + up * corner.position.y);
    corner.normal = to_object(ahead);
}
