//! Work on Godot's `WorkerThreadPool`, so that the server starts no thread of its own.

use godot::builtin::{Callable, Variant};
use godot::classes::Engine;
use godot::meta::ToGodot;
use godot::obj::Singleton;
use parking_lot::Mutex;

/// Godot keeps a task until someone has waited for it.
static STARTED: Mutex<Vec<i64>> = Mutex::new(Vec::new());

fn call_pool(method: &str, arguments: &[Variant]) -> Variant {
    Engine::singleton()
        .get_singleton("WorkerThreadPool")
        .map(|mut pool| pool.call(method, arguments))
        .unwrap_or_default()
}

pub fn start(work: impl Fn() + Send + Sync + 'static) {
    let (task, is_urgent) = (Callable::from_sync_fn("dolmen", move |_| work()), true);
    let id = call_pool("add_task", &[task.to_variant(), is_urgent.to_variant(), "Dolmen".to_variant()]);
    STARTED.lock().extend(id.try_to::<i64>());
}

/// As a world's job system.
pub fn lend_workers(token: u64, count: u32) {
    for _ in 0..count {
        start(move || dolmen::run_worker(token));
    }
}

/// Never waits, since a busy pool may be long in starting a job that its step has done without.
pub fn release_finished() {
    let mut started = std::mem::take(&mut *STARTED.lock());
    started.extract_if(.., |id| call_pool("is_task_completed", &[id.to_variant()]).booleanize()).for_each(wait_for);
    STARTED.lock().append(&mut started);
}

pub fn wait_for_all() {
    while let Some(id) = { STARTED.lock().pop() } {
        wait_for(id);
    }
}

fn wait_for(id: i64) {
    call_pool("wait_for_task_completion", &[id.to_variant()]);
}
