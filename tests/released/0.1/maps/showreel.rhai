// Asked once a tick. It answers with a shot's name, or with nothing to keep the shot that is on.
// `this` is the script's own state, and outlives a reload.
fn choose(action) {
    if action.took_off {
        this.jumps = (this.jumps ?? 0) + 1;
        return if this.jumps % 2 == 1 { "low_wide" } else { "flyby" };
    }
    if action.shot == "" || action.age >= 3.0 {
        return if action.shot == "chase" { "overhead" } else { "chase" };
    }
}
