import { defineMienAvatar } from "@mien/stage";

defineMienAvatar();
