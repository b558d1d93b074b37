import SwiftUI
import Vision
import VisionKit

/// Shows the camera until it sees a QR code that holds a WebSocket address.
struct CodeScanner: UIViewControllerRepresentable {
    let onAddress: (String) -> Void

    func makeCoordinator() -> Coordinator {
        Coordinator(onAddress: onAddress)
    }

    func makeUIViewController(context: Context) -> DataScannerViewController {
        let scanner = DataScannerViewController(recognizedDataTypes: [.barcode(symbologies: [.qr])])
        scanner.delegate = context.coordinator
        return scanner
    }

    func updateUIViewController(_ scanner: DataScannerViewController, context: Context) {
        try? scanner.startScanning()
    }

    final class Coordinator: NSObject, DataScannerViewControllerDelegate {
        private let onAddress: (String) -> Void

        init(onAddress: @escaping (String) -> Void) {
            self.onAddress = onAddress
        }

        func dataScanner(
            _ dataScanner: DataScannerViewController, didAdd addedItems: [RecognizedItem], allItems: [RecognizedItem]
        ) {
            for item in addedItems {
                guard case .barcode(let code) = item, let text = code.payloadStringValue else { continue }
                guard text.hasPrefix("ws://") || text.hasPrefix("wss://") else { continue }
                dataScanner.stopScanning()
                return onAddress(text)
            }
        }
    }
}
