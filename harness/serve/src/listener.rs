//! Connections: a bounded number, none that idles for ever, and an orderly end.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use ragtrial_core::{Error, Result};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tower_layer::Layer;

const MOST_CONNECTIONS: u32 = 2048;
/// For a request's head, so also how long a connection may idle.
const PATIENCE: Duration = Duration::from_secs(75);
/// Bounds a request's head, and what each connection buffers.
const BUFFER_BYTES: usize = 64 << 10;

/// Counts as an open connection while it is held, which a WebSocket does after the upgrade.
#[derive(Clone)]
pub struct Connection {
    _permit: Arc<OwnedSemaphorePermit>,
}

pub async fn bind(address: SocketAddr) -> Result<(TcpListener, SocketAddr)> {
    let bound = TcpListener::bind(address).await;
    let bound = bound.and_then(|listener| listener.local_addr().map(|at| (listener, at)));
    bound.map_err(|cause| {
        Error::input(format!("cannot listen on {address}: {cause}"))
            .with_help("choose another address with --listen")
    })
}

/// After `stop`, what is under way has `grace` to finish.
pub async fn serve(
    listener: TcpListener,
    routes: Router,
    stop: impl Future<Output = ()>,
    grace: Duration,
) -> Result<()> {
    let room = Arc::new(Semaphore::new(MOST_CONNECTIONS as usize));
    let (announce, stopping) = watch::channel(());
    let accept = async {
        while let Ok(permit) = Arc::clone(&room).acquire_owned().await {
            match listener.accept().await {
                Ok((socket, _)) => {
                    tokio::spawn(converse(socket, routes.clone(), permit, stopping.clone()));
                }
                // The process is out of file descriptors until some connection ends.
                Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    };
    tokio::select! {
        () = accept => {}
        () = stop => {}
    }
    drop((listener, announce));
    match tokio::time::timeout(grace, room.acquire_many(MOST_CONNECTIONS)).await {
        Ok(_) => Ok(()),
        Err(_) => Err(Error::unfinished(format!(
            "some connections were still open after {grace:?}, and were cut"
        ))),
    }
}

async fn converse(
    socket: TcpStream,
    routes: Router,
    permit: OwnedSemaphorePermit,
    mut stopping: watch::Receiver<()>,
) {
    let _ = socket.set_nodelay(true);
    let held = Connection {
        _permit: Arc::new(permit),
    };
    let routes = TowerToHyperService::new(Extension(held).layer(routes));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .max_buf_size(BUFFER_BYTES);
    let mut connection = pin!(
        http.serve_connection(TokioIo::new(socket), routes)
            .with_upgrades()
    );
    tokio::select! {
        _ = &mut connection => return,
        _ = stopping.changed() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}
