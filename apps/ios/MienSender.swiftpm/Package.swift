// swift-tools-version: 5.8

import AppleProductTypes
import PackageDescription

let package = Package(
    name: "Mien Sender",
    platforms: [.iOS("16.0")],
    products: [
        .iOSApplication(
            name: "Mien Sender",
            targets: ["AppModule"],
            bundleIdentifier: "org.example.mien-sender",
            displayVersion: "0.1",
            bundleVersion: "1",
            supportedDeviceFamilies: [.phone, .pad],
            supportedInterfaceOrientations: [.portrait],
            capabilities: [
                .camera(purposeString: "The camera tracks your face or body, and scans Mien's QR code."),
                .localNetwork(purposeString: "The motion goes to Mien on your computer. No picture is sent."),
            ],
            additionalInfoPlistContentFilePath: "Additions.plist"
        )
    ],
    targets: [.executableTarget(name: "AppModule", path: "Sources")]
)
