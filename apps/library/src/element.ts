import { defineMienAvatar } from "@mien/stage";

export type { MienAvatarElement } from "@mien/stage";

defineMienAvatar();
