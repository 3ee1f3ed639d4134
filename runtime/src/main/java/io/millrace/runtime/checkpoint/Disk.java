package io.millrace.runtime.checkpoint;

import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** What it takes for a change of a folder to survive a loss of power. */
public final class Disk {
  private Disk() {}

  /** Waits for a file's bytes, or a folder's names. An interrupt is kept for the caller. */
  public static void sync(Path path) throws IOException {
    boolean isFolder = Files.isDirectory(path);
    if (isFolder && !path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return; // Windows opens no folder
    }
    boolean wasInterrupted = false;
    try {
      while (true) {
        try (FileChannel channel =
            FileChannel.open(path, isFolder ? StandardOpenOption.READ : StandardOpenOption.WRITE)) {
          channel.force(true);
          return;
        } catch (ClosedByInterruptException e) {
          wasInterrupted |= Thread.interrupted();
        }
      }
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** What went wrong, where the JDK names only the file. */
  public static String cause(IOException fault) {
    if (fault instanceof AccessDeniedException) {
      return "permission denied";
    } else if (fault instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    return fault instanceof FileSystemException system && system.getReason() != null
        ? system.getReason()
        : String.valueOf(fault.getMessage());
  }
}
