import ARKit

/// The messages of docs/protocol.md. A property that is nil is left out.
struct HelloMessage: Encodable {
    let type = "hello"
    let version = 1
    /// ARKit's face is a mirror image, and is forwarded as it is.
    let mirrored = true
    let device: String
    let name: String
}

struct FaceMessage: Encodable {
    let type = "face"
    let t: Double
    var tracked = false
    var blendShapes: [String: Float]?
    var head: [Float]?
    var headPosition: [Float]?

    init(time: Double, face: ARFaceAnchor?) {
        t = time
        guard let face = face, face.isTracked else { return }
        tracked = true
        blendShapes = Dictionary(uniqueKeysWithValues: face.blendShapes.map { ($0.key.rawValue, $0.value.floatValue) })
        head = rotation(of: face.transform)
        headPosition = position(of: face.transform)
    }
}

struct BodyMessage: Encodable {
    let type = "body"
    let t: Double
    var tracked = false
    var anchor: [Float]?
    var rotations: [Float]?

    init(time: Double, body: ARBodyAnchor?) {
        t = time
        guard let body = body, body.isTracked else { return }
        tracked = true
        anchor = position(of: body.transform) + rotation(of: body.transform)
        rotations = body.skeleton.jointLocalTransforms.flatMap { rotation(of: $0) }
    }
}

/// A welcome, or an error with its cause and next step.
struct Reply: Decodable {
    let performer: String?
    let message: String?
    let hint: String?
}

private func position(of transform: simd_float4x4) -> [Float] {
    let column = transform.columns.3
    return [column.x, column.y, column.z]
}

private func rotation(of transform: simd_float4x4) -> [Float] {
    let vector = simd_quatf(transform).vector
    return [vector.x, vector.y, vector.z, vector.w]
}
