import Foundation

/// A WebSocket that reconnects by itself, and drops frames rather than queueing them. Use it on the main thread.
final class Connection {
    var onStatus: (String) -> Void = { _ in }

    private let url: URL
    private let hello: HelloMessage
    private let session = URLSession(configuration: .default, delegate: nil, delegateQueue: .main)
    private var task: URLSessionWebSocketTask?
    private var timer: Timer?
    private var isSending = false
    private var secondsSincePong = 0

    init(url: URL, hello: HelloMessage) {
        self.url = url
        self.hello = hello
    }

    func start() {
        timer = Timer.scheduledTimer(withTimeInterval: 1, repeats: true) { [weak self] _ in self?.keepAlive() }
        connect()
    }

    func stop() {
        timer?.invalidate()
        task?.cancel(with: .normalClosure, reason: nil)
        task = nil
    }

    /// A send completes once the system has the bytes, so an overdue pong is the only sign of a stalled network.
    func send<Message: Encodable>(_ message: Message) {
        guard let current = task, !isSending, secondsSincePong < 2 else { return }
        guard let json = try? JSONEncoder().encode(message) else { return }
        isSending = true
        current.send(.string(String(decoding: json, as: UTF8.self))) { [weak self] error in
            guard let self = self, self.task === current else { return }
            self.isSending = false
            if let error = error { self.drop(error.localizedDescription) }
        }
    }

    private func connect() {
        let current = session.webSocketTask(with: url)
        task = current
        isSending = false
        secondsSincePong = 0
        current.resume()
        listen(to: current)
        send(hello)
    }

    private func keepAlive() {
        guard let current = task else { return connect() }
        secondsSincePong += 1
        if secondsSincePong > 5 { return drop("Mien does not answer.") }
        current.sendPing { [weak self] error in
            if error == nil, self?.task === current { self?.secondsSincePong = 0 }
        }
    }

    private func listen(to current: URLSessionWebSocketTask) {
        current.receive { [weak self] result in
            guard let self = self, self.task === current else { return }
            switch result {
            case .success(let message):
                if case .string(let text) = message { self.show(text) }
                self.listen(to: current)
            case .failure(let error):
                self.drop(error.localizedDescription)
            }
        }
    }

    private func show(_ text: String) {
        guard let reply = try? JSONDecoder().decode(Reply.self, from: Data(text.utf8)) else { return }
        if let performer = reply.performer { onStatus("Connected as the performer \(performer).") }
        if let message = reply.message, let hint = reply.hint { onStatus("\(message) \(hint)") }
    }

    private func drop(_ cause: String) {
        task?.cancel(with: .goingAway, reason: nil)
        task = nil
        onStatus("\(cause) Trying again. If Mien's address or token has changed, scan its code again.")
    }
}
