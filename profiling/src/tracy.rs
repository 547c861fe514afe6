//! What only Tracy hears of.

/// The client, unless it records only while a profiler is listening and none is.
#[cfg(feature = "tracy")]
fn connected() -> Option<tracy_client::Client> {
    tracy_client::Client::running().filter(|_| !cfg!(feature = "standalone") || tracy_client::Client::is_connected())
}

#[cfg(feature = "tracy")]
pub(crate) fn span(
    location: &'static tracy_client::SpanLocation,
    chunk: Option<[i32; 2]>,
) -> Option<tracy_client::Span> {
    use std::io::Write;
    let span = connected()?.span(location, 0);
    if let Some([column, row]) = chunk {
        let mut text = std::io::Cursor::new([0; 32]);
        _ = write!(text, "chunk {column},{row}");
        span.emit_text(str::from_utf8(&text.get_ref()[..text.position() as usize]).unwrap_or_default());
    }
    Some(span)
}

/// Starts Tracy's client, if that is ours to start.
pub fn start() {
    #[cfg(feature = "standalone")]
    tracy_client::Client::start();
}

/// Names the calling thread.
pub fn name_thread(_name: &str) {
    #[cfg(feature = "tracy")]
    tracy_client::Client::running().into_iter().for_each(|client| client.set_thread_name(_name));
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
