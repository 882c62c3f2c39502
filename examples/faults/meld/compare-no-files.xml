<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="9172f73f" kind="exception" delay-ms="0">
    <Message>AssertionError</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>button:Start_a_new_comparison</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Start a new comparison"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>tab/button:Folder</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Folder"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>tab/button:Blank_comparison</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Blank comparison"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>tab/tree/cell</Component>
    <Action>right-click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>cell 4 of 4</Value></Property>
      <Property><Name>Item</Name><Value></Value></Property>
      <Property><Name>ItemIndex</Name><Value>3</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>menuitem:Compare_selected_files</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Compare selected files"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
