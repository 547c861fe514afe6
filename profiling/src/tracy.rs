//! What only Tracy hears of.

/// The client, while a profiler is listening.
#[cfg(feature = "tracy")]
pub(crate) fn connected() -> Option<tracy_client::Client> {
    tracy_client::Client::running().filter(|_| tracy_client::Client::is_connected())
}

/// Starts listening for Tracy on localhost, unless the host already does.
pub fn start() {
    #[cfg(feature = "tracy")]
    tracy_client::Client::start();
}

/// Names the calling thread.
pub fn name_thread(_name: &str) {
    #[cfg(feature = "tracy")]
    tracy_client::Client::start().set_thread_name(_name);
}

/// Ends a step's frame, and plots its counts. The frames are a set of their own, so the host keeps the main one.
pub fn end_frame(_awake_chunks: usize, _moves: usize) {
    #[cfg(feature = "tracy")]
    if let Some(client) = connected() {
        client.plot(tracy_client::plot_name!("awake chunks"), _awake_chunks as f64);
        client.plot(tracy_client::plot_name!("moves"), _moves as f64);
        client.secondary_frame_mark(tracy_client::frame_name!("step"));
    }
}
